//! Reads the entries of `datasets:`, without opening any file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rankbench_models::data::synthetic::Ratings;
use rankbench_models::data::{Costs, MAX_RANKS};
use rankbench_tables::dataset;
use rankbench_tables::fault::InputError;
use rankbench_tables::formats::NamedFrame;
use rankbench_tables::schema::{Origin, Source, Synthetic};
use serde_json::json;

use super::download::Download;
use super::limits::{MAX_ROWS, MAX_SIZE, MAX_SPLITS, MAX_TRAITS};
use super::protocol::{Sampling, Scheme, Sweep};
use super::yaml::{Node, Value};
use super::{columns, costs};

const ORIGINS: [&str; 6] = ["path", "url", "frame", "bundled", "partitions", "synthetic"];
const ANY_ORIGIN: [&str; 7] = [
    "name",
    "split",
    "first",
    "train_size",
    "costs",
    "gains",
    "relevant",
];
const COLUMN_KEYS: &[&str] = &[
    "target",
    "targets",
    "levels",
    "bins",
    "edges",
    "use",
    "drop",
    "keep",
    "categorical",
    "text",
    "dates",
    "ordered",
    "missing",
    "reference",
    "task",
    "group",
    "query",
    "user",
    "item",
    "weight",
    "counts",
    "copies",
    "by",
];
const FILE_KEYS: [&str; 7] = [
    "test",
    "validation",
    "header",
    "format",
    "encoding",
    "sheet",
    "decimal",
];
const SHOP_KEYS: [&str; 4] = ["rows", "seed", "query_size", "conflict"];
const SUBSPACE_KEYS: [&str; 6] = ["rows", "seed", "features", "dimensions", "ranks", "noise"];
const RATINGS_KEYS: [&str; 3] = ["users", "items", "task"];
/// One entry: a family of data sets, with a member for each point of its sweeps.
pub struct Entry<'a> {
    pub node: &'a Node,
    pub name: String,
    /// Without `bins`, which is swept.
    pub source: Source,
    /// With `url`, how the file of `source` gets there.
    pub download: Option<Download>,
    pub bins: Sweep,
    pub sampling: Sampling<'a>,
    /// How many of the splits that come with the data are used, if not all.
    pub first: Option<usize>,
    /// With the place where they are given.
    pub costs: Option<(Costs, &'a Node)>,
    /// The origin as the manifest gives it.
    origin: serde_json::Value,
}

/// What a spec's entries can refer to.
#[derive(Clone, Copy)]
pub struct Home<'a> {
    /// The spec's, which paths are relative to.
    pub folder: &'a Path,
    /// Tables that came with the spec, from Python.
    pub frames: &'a [Arc<NamedFrame>],
}

impl Home<'_> {
    fn frame(&self, name: &str) -> Option<Origin> {
        let found = self.frames.iter().find(|frame| frame.name == name);
        found.cloned().map(Origin::Frame)
    }
}

pub fn read<'a>(
    list: &'a Node,
    home: Home,
    protocol: &Sampling<'a>,
) -> Result<Vec<Entry<'a>>, InputError> {
    let mut entries: Vec<Entry<'a>> = Vec::new();
    for node in list.some_items()? {
        let entry = match node.value() {
            Value::Scalar(_) => Entry::new(node, "bundled", node, home, protocol)?,
            _ => Entry::from_map(node, home, protocol)?,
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
        home: Home,
        protocol: &Sampling<'a>,
    ) -> Result<Self, InputError> {
        let text = value.text()?;
        let download = (origin == "url")
            .then(|| Download::read(node, value))
            .transpose()?;
        let path = Path::new(download.as_ref().map_or(text, |one| &one.file_name));
        let or_text = |name: Option<&std::ffi::OsStr>| {
            name.map_or(text.into(), |name| name.to_string_lossy().into_owned())
        };
        let (name, parsed) = match origin {
            "path" | "url" => {
                let is_packed = path.extension().is_some_and(|ending| ending == "gz");
                let unpacked = if is_packed {
                    path.with_extension("")
                } else {
                    path.to_owned()
                };
                let file = download
                    .as_ref()
                    .map_or_else(|| home.folder.join(path), Download::path);
                (or_text(unpacked.file_stem()), Origin::File(file))
            }
            "frame" => (
                text.to_owned(),
                home.frame(text).ok_or_else(|| {
                    value
                        .error("`frame` holds a data frame, so it is for `rankbench.run` in Python")
                        .remedy("name a file under `path`")
                })?,
            ),
            "partitions" => (
                or_text(path.file_name()),
                Origin::Partitions(home.folder.join(path)),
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
            download,
            bins: Sweep::read(None, 0)?,
            sampling: protocol.clone(),
            first: None,
            costs: None,
            origin: json!({origin: shown}),
        };
        entry.settle_splits();
        Ok(entry)
    }

    fn from_map(node: &'a Node, home: Home, protocol: &Sampling<'a>) -> Result<Self, InputError> {
        let known = [
            &ORIGINS[..],
            &ANY_ORIGIN,
            COLUMN_KEYS,
            &FILE_KEYS,
            &["sha256"],
            &SUBSPACE_KEYS,
            &SHOP_KEYS,
            &RATINGS_KEYS,
        ];
        let fields = node.fields(&known.concat())?;
        let mut given = ORIGINS
            .iter()
            .filter_map(|&key| Some((key, fields.get(key)?)));
        let (Some((origin, value)), None) = (given.next(), given.next()) else {
            let error = node.error("a data set needs exactly one origin");
            return Err(error
                .remedy("give it one of `path`, `url`, `bundled`, `partitions` and `synthetic`"));
        };
        let mut entry = Self::new(node, origin, value, home, protocol)?;
        entry.refuse_unused_keys(origin)?;
        if let Some(name) = fields.read("name", Node::text)? {
            entry.name = name.to_owned();
        }
        entry.bins = Sweep::read(fields.get("bins"), MAX_SIZE)?;
        entry.sampling = protocol.changed_by(fields)?;
        entry.costs = fields.read("costs", |node| Ok((costs::read(node)?, node)))?;
        columns::read(fields, &mut entry.source)?;
        if matches!(origin, "path" | "url" | "frame") && entry.source.targets.is_empty() {
            fields.require("target", "COLUMN")?;
        }
        if let (Some(_), Some(split)) = (fields.get("test"), fields.key("split")) {
            return Err(split
                .error("the `test` file is the split")
                .remedy("remove `split` or `test`"));
        }
        if let (None, Some(validation)) = (fields.get("test"), fields.key("validation")) {
            return Err(validation
                .error("a `validation` file needs a `test` file")
                .remedy("add `test`, or remove this, and inner folds will tune"));
        }
        let source = &mut entry.source;
        for (key, table) in [
            ("test", &mut source.test),
            ("validation", &mut source.validation),
        ] {
            if let Some(path) = fields.read(key, Node::text)? {
                let file = || Origin::File(home.folder.join(path));
                *table = Some(home.frame(path).unwrap_or_else(file));
                let name = Path::new(path).file_name();
                entry.origin[key] = json!(name.map(|name| name.to_string_lossy()));
            }
        }
        entry.settle_splits();
        entry.first = fields.read("first", |node| entry.read_first(node))?;
        Ok(entry)
    }

    fn read_first(&self, node: &Node) -> Result<usize, InputError> {
        match &self.sampling.scheme {
            scheme @ (Scheme::Partitions | Scheme::File(_) | Scheme::Column { .. })
                if !scheme.is_fixed_test() =>
            {
                node.count(1..=MAX_SPLITS)
            }
            _ => Err(node
                .error("`first` takes some of the splits that come with the data")
                .remedy("remove it; for fewer drawn splits, lower `repeats` or `folds`")),
        }
    }

    /// The files that it reads.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let splits = match &self.sampling.scheme {
            Scheme::File(path) => Some(path.clone()),
            _ => None,
        };
        self.source.files().chain(splits)
    }

    fn settle_splits(&mut self) {
        let source = &mut self.source;
        if matches!(source.origin, Origin::Partitions(_)) {
            self.sampling.scheme = Scheme::Partitions;
        } else if source.test.is_some() {
            self.sampling.scheme = Scheme::TestFile;
        }
        (source.split_column, source.time) = (None, None);
        (source.test_values, source.validation_values) = Default::default();
        match self.sampling.scheme.clone() {
            Scheme::Column {
                name,
                test,
                validation,
            } => {
                source.split_column = Some(name);
                (source.test_values, source.validation_values) = (test, validation);
            }
            Scheme::Time { column, .. } => source.time = Some(column),
            _ => {}
        }
    }

    fn refuse_unused_keys(&self, origin: &str) -> Result<(), InputError> {
        let takes = match &self.source.origin {
            Origin::File(_) if self.download.is_some() => {
                [&ANY_ORIGIN[..], COLUMN_KEYS, &FILE_KEYS, &["sha256"]].concat()
            }
            Origin::File(_) => [&ANY_ORIGIN[..], COLUMN_KEYS, &FILE_KEYS].concat(),
            Origin::Frame(_) => [&ANY_ORIGIN[..], COLUMN_KEYS, &["test", "validation"]].concat(),
            Origin::Bundled(_) => [&ANY_ORIGIN[..], COLUMN_KEYS].concat(),
            Origin::Partitions(_) => vec![
                "name",
                "first",
                "train_size",
                "levels",
                "bins",
                "edges",
                "copies",
                "costs",
            ],
            Origin::Synthetic(Synthetic::Shop { .. }) => [&ANY_ORIGIN[..], &SHOP_KEYS].concat(),
            Origin::Synthetic(Synthetic::Ratings(_)) => {
                [&ANY_ORIGIN[..], &SUBSPACE_KEYS, &RATINGS_KEYS].concat()
            }
            Origin::Synthetic(_) => [&ANY_ORIGIN[..], &SUBSPACE_KEYS].concat(),
        };
        for (key, _) in self
            .node
            .entries()?
            .iter()
            .filter(|entry| !entry.1.is_null())
        {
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
            "sha256": self.download.as_ref().map(|one| &one.sha256),
            "targets": targets.collect::<serde_json::Value>(),
            "levels": levels.collect::<serde_json::Value>(),
            "use": source.used,
            "drop": source.drop,
            "keep": source.keep,
            "categorical": source.categorical,
            "text": source.text,
            "dates": source.dates.iter().map(|(name, format)| (name, json!(format))).collect::<serde_json::Value>(),
            "edges": source.edges,
            "ordered": source.ordered.iter().map(|(name, order)| (name, json!(order))).collect::<serde_json::Value>(),
            "missing": source.missing,
            "task": source.task,
            "group": source.group,
            "query": source.query,
            "user": source.user,
            "item": source.item,
            "weight": source.weight,
            "by": source.by,
            "costs": self.costs.as_ref().map(|(costs, _)| costs),
            "counts": source.counts,
            "copies": source.copies,
            "header": source.headerless.then_some(false),
            "format": source.format,
            "encoding": source.encoding,
            "sheet": source.sheet,
            "decimal": source.decimal,
            "split": self.sampling.scheme.resolved(),
            "first": self.first,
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
    let (text, names) = (node.text()?, dataset::bundled_names());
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
    const GENERATORS: [&str; 3] = ["subspace", "shop", "ratings"];
    let generator = GENERATORS[generator.choice("generator", &GENERATORS)?];
    if generator == "shop" {
        let rows = count("rows", 10..=MAX_ROWS, 4000)?;
        let share =
            |node: &Node| node.number_where("a number from 0 to 1", |n| (0.0..=1.0).contains(&n));
        return Ok(Synthetic::Shop {
            rows,
            seed,
            query_size: fields.read("query_size", |node| node.count(2..=rows))?,
            conflict: fields.read("conflict", share)?,
        });
    }
    let noise = |node: &Node| node.number_where("a number of 0 or more", |noise| noise >= 0.0);
    if generator == "ratings" {
        let users = count("users", 2..=MAX_SIZE, 100)?;
        let items = count("items", 5..=MAX_SIZE, 100)?;
        let most = users.saturating_mul(items).min(MAX_ROWS);
        let rows = count("rows", users.max(10)..=most, most.min(40 * users))?;
        return Ok(Synthetic::Ratings(Ratings {
            rows,
            users,
            items,
            features: count("features", 0..=MAX_TRAITS, 10)?,
            dimensions: count("dimensions", 1..=MAX_TRAITS, 2)?,
            ranks: count("ranks", 2..=rows.min(MAX_RANKS), 5)?,
            noise: fields.read("noise", noise)?.unwrap_or(0.5),
            seed,
            users_are_tasks: fields
                .read("task", |node| node.choice("task", &["user"]))?
                .is_some(),
        }));
    }
    let rows = count("rows", 10..=MAX_ROWS, 1000)?;
    let features = count("features", 1..=MAX_SIZE, 20)?;
    Ok(Synthetic::Subspace {
        rows,
        features,
        dimensions: count("dimensions", 1..=features, features.min(2))?,
        ranks: count("ranks", 2..=rows.min(MAX_RANKS), 5)?,
        noise: fields.read("noise", noise)?.unwrap_or(0.1),
        seed,
    })
}
