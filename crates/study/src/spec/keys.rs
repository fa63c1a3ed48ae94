//! Reads the keys of a method, as the learners declare them.

use rankbench_models::contract;
use rankbench_models::contract::{
    AUTO, Context, Domain, ExternalCode, Params, Range, SIZES, Setting, Settings, Value,
};
use rankbench_tables::fault::InputError;

use super::columns::texts;
use super::limits::MAX_CANDIDATES;
use super::yaml;
use super::yaml::Node;

pub const LEARNER: &str = "learner";

/// The order in which keys make up a method's name, and vary in its grid. Released names depend on
/// it. Other keys follow, by the alphabet.
const ORDER: [&str; 21] = [
    "decomposition",
    LEARNER,
    "loss",
    "solver",
    "kernel",
    "weighting",
    "voting",
    "balanced",
    "intercept",
    "standardize",
    "scale_targets",
    "hidden",
    "epochs",
    "batch_size",
    "learning_rate",
    "patience",
    "landmarks",
    "width",
    "epsilon",
    "tol",
    "gamma",
];

/// What keys are sorted by.
pub fn place(name: &str) -> (usize, &str) {
    let position = ORDER.iter().position(|&other| other == name);
    (position.unwrap_or(ORDER.len()), name)
}

/// Every key of every learner.
pub fn names() -> Vec<&'static str> {
    let learners = contract::all(Context::default());
    let keys = learners.iter().flat_map(Settings::all).map(|key| key.name);
    let mut names: Vec<_> = keys.chain([LEARNER]).collect();
    names.sort_by_key(|name| place(name));
    names.dedup();
    names
}

pub fn find(learner: &Settings, name: &str) -> Option<Setting> {
    learner.all().into_iter().find(|key| key.name == name)
}

/// Each key that some candidate uses, in order, with the distinct values that it takes, as a spec
/// would spell them.
pub fn profile(candidates: &[Settings]) -> Vec<(&'static str, Vec<String>)> {
    let mut seen = std::collections::BTreeSet::new();
    let mut profile: Vec<(&str, Vec<String>)> = Vec::new();
    for settings in candidates {
        let used = settings.used().map(|key| (key.name, key.shown));
        for (name, value) in used.chain([(LEARNER, settings.name().to_owned())]) {
            if seen.insert((name, value.clone())) {
                match profile.iter_mut().find(|key| key.0 == name) {
                    Some((_, values)) => values.push(value),
                    None => profile.push((name, vec![value])),
                }
            }
        }
    }
    profile.sort_by_key(|key| place(key.0));
    profile
}

pub type ReadOne<'a> = &'a dyn Fn(&Node) -> Result<Value, InputError>;
type KeyValues = Result<Vec<Value>, InputError>;

/// The values that `node` lists for the key `name`. `members` reads a list of methods.
pub fn read(node: &Node, name: &str, domain: &Domain, members: ReadOne) -> KeyValues {
    let each = |read: ReadOne| -> KeyValues { node.some_items()?.iter().map(read).collect() };
    // Where one value is a list, it takes a list of lists to make several.
    let each_list = |read: ReadOne| match has_lists(node) {
        true => each(read),
        false => Ok(vec![read(node)?]),
    };
    match domain {
        Domain::Flag => each(&|item| item.flag().map(Value::Flag)),
        Domain::Count(range) => each(&|item| item.count(range.clone()).map(Value::Count)),
        Domain::CountOrAuto(range) => each(&|item| match item.scalar() == Some(AUTO) {
            true => Ok(Value::Word(AUTO)),
            false => item.count(range.clone()).map(Value::Count),
        }),
        Domain::Number(range) => each(&|item| number(item, *range).map(Value::Number)),
        Domain::NumberOrWord(range, word) => each(&|item| match item.scalar() == Some(word) {
            true => Ok(Value::Word(word)),
            false => number(item, *range).map(Value::Number),
        }),
        Domain::Word(words) => each(&|item| word(item, name, words)),
        Domain::Layers => each_list(&layers),
        Domain::Column => each(&|item| Ok(Value::Column(item.text()?.to_owned()))),
        Domain::Columns => Ok(vec![Value::Columns(texts(node.items())?)]),
        Domain::Products => products(node).map(|one| vec![one]),
        Domain::Weighting(words) => weightings(node, name, words),
        Domain::ByColumn(words) => each(&|item| {
            let direction = |word: &Node| Ok(words[word.choice("direction", words)?].into());
            by_column(item, words[0], direction)
        }),
        Domain::CountByColumn(range) => {
            each(&|item| by_column(item, "3", |count| Ok(count.count(range.clone())?.into())))
        }
        Domain::Members => each_list(members),
        Domain::Name => each(&code),
        Domain::Words => each_list(&code),
        Domain::Params => params(node).map(|one| vec![one]),
    }
}

/// A lone list of names is one product.
fn products(node: &Node) -> Result<Value, InputError> {
    let lists = match has_lists(node) || node.items().is_empty() {
        true => node.items(),
        false => std::slice::from_ref(node),
    };
    let products = lists.iter().map(|list| texts(list.items()));
    products.collect::<Result<_, _>>().map(Value::Products)
}

fn code(node: &Node) -> Result<Value, InputError> {
    let words = node.some_items()?.iter();
    let words = words.map(|word| word.text().map(str::to_owned));
    let folder = std::path::absolute(node.folder().join("."));
    Ok(Value::ExternalCode(ExternalCode {
        words: words.collect::<Result<_, _>>()?,
        folder: folder.map_err(|error| node.error(format!("its folder is gone: {error}")))?,
    }))
}

/// Outside `tune`, a list is a plain value.
fn params(node: &Node) -> Result<Value, InputError> {
    let pair = |(name, value): &(Node, Node)| Ok((name.text()?.to_owned(), value.to_json()?));
    let pairs = node.entries()?.iter().map(pair);
    let pairs: Vec<_> = pairs.collect::<Result<_, InputError>>()?;
    Ok(Value::Params(Params::default().with(pairs)))
}

/// The values that `node` lists for one entry of `params` under `tune`.
pub fn tuned_param(name: &str, node: &Node) -> KeyValues {
    let values = match node.is_null() {
        true => std::slice::from_ref(node),
        false => node.some_items()?,
    };
    let params = |json| Value::Params(Params::default().with([(name.to_owned(), json)]));
    values.iter().map(|one| one.to_json().map(params)).collect()
}

pub fn has_lists(node: &Node) -> bool {
    let is_list = |item: &Node| matches!(item.value(), yaml::Value::List(_));
    node.items().iter().any(is_list)
}

fn number(node: &Node, range: Range) -> Result<f64, InputError> {
    node.number_where(range.words, range.holds)
}

fn word(node: &Node, name: &str, words: &[&'static str]) -> Result<Value, InputError> {
    Ok(Value::Word(words[node.choice(name, words)?]))
}

fn by_column(
    node: &Node,
    example: &str,
    read: impl Fn(&Node) -> Result<serde_json::Value, InputError>,
) -> Result<Value, InputError> {
    let remedy = format!("write it as, for example, `{{income: {example}}}`");
    let entries = node.entries().map_err(|error| error.remedy(remedy))?;
    let pair = |(column, value): &(Node, Node)| Ok((column.text()?.to_owned(), read(value)?));
    let pairs: Vec<_> = entries
        .iter()
        .map(pair)
        .collect::<Result<_, InputError>>()?;
    Ok(Value::Params(Params::default().with(pairs)))
}

fn layers(node: &Node) -> Result<Value, InputError> {
    let sizes = match node.value() {
        yaml::Value::List(sizes) => sizes,
        _ => std::slice::from_ref(node),
    };
    let sizes = sizes.iter().map(|size| size.count(SIZES));
    sizes.collect::<Result<_, _>>().map(Value::Counts)
}

/// A map of weights with lists in it stands for every combination of them.
fn weightings(node: &Node, name: &str, words: &[&'static str]) -> KeyValues {
    let mut all = Vec::new();
    for item in node.some_items()? {
        let yaml::Value::Map(entries) = item.value() else {
            all.push(word(item, name, words)?);
            continue;
        };
        let mut maps = vec![Vec::new()];
        for (target, weights) in entries {
            let weights = weights.some_items()?.iter();
            let weights = weights.map(|weight| number(weight, Range::NOT_NEGATIVE));
            let (target, weights) = (target.text()?, weights.collect::<Result<Vec<_>, _>>()?);
            if all.len() + maps.len() * weights.len() > MAX_CANDIDATES {
                let cause = format!("these weights make over {MAX_CANDIDATES} combinations");
                return Err(item.error(cause).remedy("list fewer weights"));
            }
            let extend = |map: Vec<(String, f64)>| {
                let with = move |&weight| [map.clone(), vec![(target.to_owned(), weight)]].concat();
                weights.iter().map(with)
            };
            maps = maps.into_iter().flat_map(extend).collect();
        }
        all.extend(maps.into_iter().map(|mut map| {
            map.sort_by(|a, b| a.0.cmp(&b.0));
            Value::Weights(map)
        }));
    }
    Ok(all)
}
