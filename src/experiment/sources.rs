//! Reads the entries of `datasets:`, without opening any file.

use std::path::Path;

use serde_json::json;

use super::limits::{MAX_ROWS, MAX_SIZE};
use super::protocol::{Sampling, Scheme, Sweep};
use super::yaml::{Fields, Node, Value};
use crate::data::{MAX_RANKS, TargetKind};
use crate::io::{self, InputError, Level, Origin, Source, Synthetic};

const ORIGINS: [&str; 4] = ["path", "bundled", "partitions", "synthetic"];
const ANY_ORIGIN: [&str; 3] = ["name", "split", "train_size"];
const COLUMN_KEYS: [&str; 7] = [
    "target",
    "targets",
    "levels",
    "bins",
    "drop",
    "categorical",
    "task",
];
const FILE_KEYS: [&str; 3] = ["encoding", "sheet", "decimal"];
const SUBSPACE_KEYS: [&str; 6] = ["rows", "seed", "features", "dimensions", "ranks", "noise"];
const KINDS: [(&str, TargetKind); 3] = [
    ("ordinal", TargetKind::Ordinal),
    ("class", TargetKind::Class),
    ("real", TargetKind::Real),
];

/// A target's name, unless it is the only one, and its ranks.
type TargetLevels = (Option<String>, Vec<Level>);

/// One entry: a family of data sets, with a member for each point of its sweeps.
pub struct Entry<'a> {
    pub node: &'a Node,
    pub name: String,
    /// Without `bins`, which is swept.
    pub source: Source,
    pub bins: Sweep,
    pub sampling: Sampling<'a>,
    /// The origin as the manifest gives it.
    origin: serde_json::Value,
}

/// `folder` is the spec's, which paths are relative to.
pub fn read<'a>(
    list: &'a Node,
    folder: &Path,
    protocol: &Sampling<'a>,
) -> Result<Vec<Entry<'a>>, InputError> {
    let mut entries: Vec<Entry<'a>> = Vec::new();
    for node in list.some_items()? {
        let entry = match node.value() {
            Value::Scalar(_) => Entry::new(node, "bundled", node, folder, protocol)?,
            _ => Entry::from_map(node, folder, protocol)?,
        };
        let name = &entry.name;
        if let Some(first) = entries.iter().find(|other| other.name == *name) {
            let place = first.node.place();
            let error = node.error(format!("the data set on {place} is also named '{name}'"));
            return Err(error.remedy("remove one of them, or give it its own `name`"));
        }
        entries.push(entry);
    }
    Ok(entries)
}

impl<'a> Entry<'a> {
    /// The entry that has `value` under the key `origin`, and no other key.
    fn new(
        node: &'a Node,
        origin: &str,
        value: &Node,
        folder: &Path,
        protocol: &Sampling<'a>,
    ) -> Result<Self, InputError> {
        let text = value.text()?;
        let path = Path::new(text);
        let or_text = |name: Option<&std::ffi::OsStr>| {
            name.map_or(text.into(), |name| name.to_string_lossy().into_owned())
        };
        let (name, parsed) = match origin {
            "path" => (or_text(path.file_stem()), Origin::File(folder.join(path))),
            "partitions" => (
                or_text(path.file_name()),
                Origin::Partitions(folder.join(path)),
            ),
            "bundled" => (text.to_owned(), Origin::Bundled(bundled(value)?)),
            _ => (text.to_owned(), Origin::Synthetic(synthetic(node, value)?)),
        };
        let shown = match &parsed {
            Origin::Synthetic(generator) => json!(generator),
            // Results must not depend on where the project lies.
            _ if path.is_absolute() => json!(or_text(path.file_name())),
            _ => json!(text),
        };
        let mut entry = Self {
            node,
            name,
            source: Source::new(parsed),
            bins: Sweep::read(None, 0)?,
            sampling: protocol.clone(),
            origin: json!({origin: shown}),
        };
        entry.settle_splits();
        Ok(entry)
    }

    fn from_map(
        node: &'a Node,
        folder: &Path,
        protocol: &Sampling<'a>,
    ) -> Result<Self, InputError> {
        let known = [
            &ORIGINS[..],
            &ANY_ORIGIN,
            &COLUMN_KEYS,
            &FILE_KEYS,
            &SUBSPACE_KEYS,
        ];
        let fields = node.fields(&known.concat())?;
        let mut given = ORIGINS
            .iter()
            .filter_map(|&key| Some((key, fields.get(key)?)));
        let (Some((origin, value)), None) = (given.next(), given.next()) else {
            let error = node.error("a data set needs exactly one origin");
            return Err(
                error.remedy("give it one of `path`, `bundled`, `partitions` and `synthetic`")
            );
        };
        let mut entry = Self::new(node, origin, value, folder, protocol)?;
        entry.refuse_unused_keys(origin)?;
        if let Some(name) = fields.read("name", Node::text)? {
            entry.name = name.to_owned();
        }
        entry.bins = Sweep::read(fields.get("bins"), MAX_SIZE)?;
        entry.sampling = protocol.changed_by(fields)?;
        entry.settle_splits();

        let text = |key| fields.read(key, |node| node.text().map(str::to_owned));
        let names = |key| fields.read(key, |node| texts(node.items()));
        let source = &mut entry.source;
        source.targets = targets(fields)?;
        if origin == "path" && source.targets.is_empty() {
            fields.require("target", "COLUMN")?;
        }
        source.levels = fields.read("levels", levels)?.unwrap_or_default();
        source.drop = names("drop")?.unwrap_or_default();
        source.categorical = names("categorical")?.unwrap_or_default();
        source.task = text("task")?;
        source.encoding = text("encoding")?;
        source.sheet = text("sheet")?;
        source.decimal = fields.read("decimal", decimal_mark)?;
        Ok(entry)
    }

    fn settle_splits(&mut self) {
        if matches!(self.source.origin, Origin::Partitions(_)) {
            self.sampling.scheme = Scheme::Partitions;
        }
        self.source.split_column = match &self.sampling.scheme {
            Scheme::Column(name) => Some(name.clone()),
            _ => None,
        };
    }

    fn refuse_unused_keys(&self, origin: &str) -> Result<(), InputError> {
        let takes = match &self.source.origin {
            Origin::File(_) => [&ANY_ORIGIN[..], &COLUMN_KEYS, &FILE_KEYS].concat(),
            Origin::Bundled(_) => [&ANY_ORIGIN[..], &COLUMN_KEYS].concat(),
            Origin::Partitions(_) => vec!["name", "train_size", "levels", "bins"],
            Origin::Synthetic(Synthetic::Shop { .. }) => {
                [&ANY_ORIGIN[..], &["rows", "seed"]].concat()
            }
            Origin::Synthetic(_) => [&ANY_ORIGIN[..], &SUBSPACE_KEYS].concat(),
        };
        for (key, _) in self.node.entries()? {
            let name = key.text()?;
            if name != origin && !takes.contains(&name) && !name.starts_with("x-") {
                let cause = format!("'{name}' has no effect on this `{origin}` data set");
                let remedy = format!("remove it; the data set takes {}", takes.join(", "));
                return Err(key.error(cause).remedy(remedy));
            }
        }
        Ok(())
    }

    /// How the data set is read, for the manifest.
    pub fn resolved(&self) -> serde_json::Map<String, serde_json::Value> {
        let source = &self.source;
        let targets = source
            .targets
            .iter()
            .map(|(name, kind)| (name, json!(kind)));
        let levels = source.levels.iter();
        let levels = levels.map(|(target, ranks)| json!({"target": target, "ranks": ranks}));
        let rest = json!({
            "targets": targets.collect::<serde_json::Value>(),
            "levels": levels.collect::<serde_json::Value>(),
            "drop": source.drop,
            "categorical": source.categorical,
            "task": source.task,
            "encoding": source.encoding,
            "sheet": source.sheet,
            "decimal": source.decimal,
            "split": self.sampling.scheme.resolved(),
        });
        let maps = [&self.origin, &rest].map(|map| map.as_object().cloned());
        let unset = [json!(null), json!([]), json!({})];
        let entries = maps.into_iter().flatten().flatten();
        entries
            .filter(|(_, value)| !unset.contains(value))
            .collect()
    }
}

fn bundled(node: &Node) -> Result<String, InputError> {
    let (text, names) = (node.text()?, io::bundled_names());
    match node.choice("bundled data set", &names) {
        Ok(_) => Ok(text.to_owned()),
        Err(error) if text.trim_end_matches('.').contains(['.', '/']) => Err(error.remedy(
            format!("for a file of your own, write `{{path: {text}, target: COLUMN}}`"),
        )),
        Err(error) => Err(error),
    }
}

fn synthetic(entry: &Node, generator: &Node) -> Result<Synthetic, InputError> {
    let fields = entry.any_fields()?;
    let count = |key, range, default| {
        let count = fields.read(key, |node| node.count(range))?;
        Ok::<_, InputError>(count.unwrap_or(default))
    };
    let seed = fields.read("seed", Node::seed)?.unwrap_or(1);
    if generator.choice("generator", &["subspace", "shop"])? == 1 {
        let rows = count("rows", 10..=MAX_ROWS, 4000)?;
        return Ok(Synthetic::Shop { rows, seed });
    }
    let rows = count("rows", 10..=MAX_ROWS, 1000)?;
    let features = count("features", 1..=MAX_SIZE, 20)?;
    let noise = |node: &Node| node.number_where("a number of 0 or more", |noise| noise >= 0.0);
    Ok(Synthetic::Subspace {
        rows,
        features,
        dimensions: count("dimensions", 1..=features, features.min(2))?,
        ranks: count("ranks", 2..=rows.min(MAX_RANKS), 5)?,
        noise: fields.read("noise", noise)?.unwrap_or(0.1),
        seed,
    })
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
            let error = list.error("`levels` needs at least two ranks");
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

fn texts(items: &[Node]) -> Result<Vec<String>, InputError> {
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
