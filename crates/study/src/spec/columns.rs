//! Reads the keys of a data set that say what its columns are.

use rankbench_models::data::{Copies, MAX_RANKS, TargetKind};
use rankbench_tables::fault::InputError;
use rankbench_tables::formats::Format;
use rankbench_tables::parse::date_format::is_format;
use rankbench_tables::schema::{Level, Source};

use super::yaml::{Fields, Node, Value};

const KINDS: [(&str, TargetKind); 3] = [
    ("ordinal", TargetKind::Ordinal),
    ("class", TargetKind::Class),
    ("real", TargetKind::Real),
];

/// A target's name, unless it is the only one, and its ranks.
type TargetLevels = (Option<String>, Vec<Level>);

pub fn read(fields: Fields<'_>, source: &mut Source) -> Result<(), InputError> {
    let text = |key| fields.read(key, |node| node.text().map(str::to_owned));
    let names = |key| fields.read(key, |node| texts(node.items()));
    source.targets = targets(fields)?;
    source.levels = fields.read("levels", levels)?.unwrap_or_default();
    source.edges = fields.read("edges", edges)?.unwrap_or_default();
    if let (Some(_), Some(edges)) = (fields.get("bins"), fields.key("edges")) {
        return Err(edges
            .error("both `bins` and `edges` cut the target")
            .remedy("remove one of the two"));
    }
    source.ordered = fields.read("ordered", ordered)?.unwrap_or_default();
    source.missing = fields.read("missing", missing)?.unwrap_or_default();
    source.reference = fields.read("reference", reference)?.unwrap_or_default();
    source.drop = names("drop")?.unwrap_or_default();
    let used = fields.read("use", |node| texts(node.some_items()?));
    source.used = used?.unwrap_or_default();
    source.keep = names("keep")?.unwrap_or_default();
    source.by = names("by")?.unwrap_or_default();
    source.categorical = names("categorical")?.unwrap_or_default();
    source.text = names("text")?.unwrap_or_default();
    source.dates = fields.read("dates", dates)?.unwrap_or_default();
    (source.task, source.weight) = (text("task")?, text("weight")?);
    source.counts = text("counts")?;
    source.copies = fields.read("copies", |node| {
        node.one_of(
            "copies",
            &[("together", Copies::Together), ("apart", Copies::Apart)],
        )
    })?;
    (source.group, source.query) = (text("group")?, text("query")?);
    (source.user, source.item) = (text("user")?, text("item")?);
    (source.encoding, source.sheet) = (text("encoding")?, text("sheet")?);
    source.decimal = fields.read("decimal", decimal_mark)?;
    source.headerless = fields.read("header", Node::flag)? == Some(false);
    source.format = fields.read("format", |node| {
        node.one_of("format", &[("libsvm", Format::Libsvm)])
    })?;
    Ok(())
}

fn edges(list: &Node) -> Result<Vec<f64>, InputError> {
    let edges = list
        .some_items()?
        .iter()
        .map(Node::number)
        .collect::<Result<Vec<_>, _>>()?;
    if !edges.is_sorted_by(|a, b| a < b) || edges.len() >= MAX_RANKS {
        let error = list.error(format!("`edges` must rise, and be fewer than {MAX_RANKS}"));
        return Err(
            error.remedy("list the highest value of each rank but the last, as in [7, 8, 14]")
        );
    }
    Ok(edges)
}

fn ordered(map: &Node) -> Result<Vec<(String, Vec<Level>)>, InputError> {
    map.entries()
        .map_err(|error| error.remedy("write it as `ordered: {COLUMN: [low, mid, high]}`"))?;
    let named = levels(map)?.into_iter();
    Ok(named
        .filter_map(|(name, order)| Some((name?, order)))
        .collect())
}

fn dates(map: &Node) -> Result<Vec<(String, String)>, InputError> {
    const EXAMPLE: &str = "write it as `dates: {COLUMN: \"%d/%m/%Y\"}`: %d is the day, %m the month, \
                           %b its name, %Y the year and %y its last two digits";
    let entry = |(name, format): &(Node, Node)| match format.text() {
        Ok(text) if is_format(text) => Ok((name.text()?.to_owned(), text.to_owned())),
        _ => Err(format.expected("a format of dates").remedy(EXAMPLE)),
    };
    let entries = map.entries().map_err(|error| error.remedy(EXAMPLE))?;
    entries.iter().map(entry).collect()
}

fn reference(map: &Node) -> Result<Vec<(String, String)>, InputError> {
    let example = |error: InputError| error.remedy("write it as `reference: {COLUMN: VALUE}`");
    let pair = |(column, value): &(Node, Node)| {
        Ok((
            column.text()?.to_owned(),
            value.text().map_err(example)?.to_owned(),
        ))
    };
    map.entries().map_err(example)?.iter().map(pair).collect()
}

type Codes = (Option<String>, Vec<String>);

/// A list of codes, or a map from column to such a list.
fn missing(node: &Node) -> Result<Vec<Codes>, InputError> {
    match node.value() {
        Value::Map(entries) => (entries.iter())
            .map(|(column, codes)| Ok((Some(column.text()?.to_owned()), texts(codes.items())?)))
            .collect(),
        _ => Ok(vec![(None, texts(node.items())?)]),
    }
}

fn targets(fields: Fields<'_>) -> Result<Vec<(String, TargetKind)>, InputError> {
    const EXAMPLE: &str = "write `target: COLUMN` for one ordinal target, or give each target its \
                           kind, as in `targets: {bought: class, clicks: real}`";
    match (fields.get("target"), fields.get("targets")) {
        (None, None) => Ok(Vec::new()),
        (Some(one), None) => {
            let name = one.text().map_err(|error| error.remedy(EXAMPLE))?;
            Ok(vec![(name.to_owned(), TargetKind::Ordinal)])
        }
        (None, Some(map)) => {
            let entries = map.entries().ok().filter(|entries| !entries.is_empty());
            let entries =
                entries.ok_or_else(|| map.expected("a map of columns").remedy(EXAMPLE))?;
            let target = |(name, kind): &(Node, Node)| {
                Ok((
                    name.text()?.to_owned(),
                    kind.one_of("kind of target", &KINDS)?,
                ))
            };
            entries.iter().map(target).collect()
        }
        (Some(_), Some(map)) => Err(map
            .error("there is both a `target` and `targets`")
            .remedy(EXAMPLE)),
    }
}

/// A list of ranks, or a map from target to such a list. A rank that is itself a list merges.
fn levels(node: &Node) -> Result<Vec<TargetLevels>, InputError> {
    let ranks = |list: &Node| {
        if list.items().len() < 2 {
            let error = list.error("an order needs at least two ranks");
            return Err(error.remedy("list them from the lowest, as in [low, medium, high]"));
        }
        let mut seen = std::collections::BTreeSet::new();
        for label in list.items().iter().flat_map(Node::items) {
            if !seen.insert(label.text()?) {
                let cause = format!("the label '{}' is listed twice", label.text()?);
                return Err(label.error(cause).remedy("give each label one rank"));
            }
        }
        let rank = |rank: &Node| texts(rank.some_items()?);
        list.items().iter().map(rank).collect()
    };
    match node.value() {
        Value::Map(entries) => (entries.iter())
            .map(|(target, list)| Ok((Some(target.text()?.to_owned()), ranks(list)?)))
            .collect(),
        _ => Ok(vec![(None, ranks(node)?)]),
    }
}

pub fn texts(items: &[Node]) -> Result<Vec<String>, InputError> {
    let text = |item: &Node| item.text().map(str::to_owned);
    items.iter().map(text).collect()
}

fn decimal_mark(node: &Node) -> Result<char, InputError> {
    match node.scalar() {
        Some("," | "comma") => Ok(','),
        Some("." | "point") => Ok('.'),
        _ => Err(node.expected("\",\" or \".\" in quotes")),
    }
}
