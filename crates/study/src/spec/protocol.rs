//! Reads `protocol:` and `metrics:`: how the rows are split, tuned on and scored.

use std::path::PathBuf;

use rankbench_models::data;
use rankbench_models::data::{Dataset, Split};
use rankbench_models::metrics::{self, Metric};
use rankbench_models::selection::Tuning;
use rankbench_tables::fault::InputError;
use serde_json::json;

use super::limits::{MAX_CANDIDATES, MAX_ROWS, MAX_SEEDS, MAX_SPLITS};
use super::yaml::{Fields, Node};

const DEFAULT_HOLDOUT: f64 = 0.3;
const DEFAULT_TIME_FOLDS: usize = 5;
const DEFAULT_HOLDOUT_REPEATS: usize = 20;

pub struct Protocol<'a> {
    pub sampling: Sampling<'a>,
    pub tune_folds: usize,
    pub trials: Option<usize>,
    pub tune_metric: &'static str,
    /// Where the tuning metric was chosen, if it was.
    pub tune_metric_node: Option<&'a Node>,
    pub seeds: usize,
    pub standardize: bool,
}

/// The part of the protocol that a data set may set for itself.
#[derive(Clone)]
pub struct Sampling<'a> {
    pub scheme: Scheme,
    pub train_size: Sweep,
    pub scheme_node: Option<&'a Node>,
}

#[derive(Clone)]
pub enum Scheme {
    Holdout {
        fraction: f64,
        repeats: usize,
    },
    Folds {
        folds: usize,
        repeats: usize,
    },
    /// With `test` values, one split that tests on them; with none, a fold for each value.
    Column {
        name: String,
        test: Vec<String>,
        validation: Vec<String>,
    },
    /// The table that `rankbench splits` prints.
    File(PathBuf),
    Time {
        column: String,
        folds: usize,
        gap: f64,
    },
    TestFile,
    Partitions,
    /// Train and test on all rows.
    None,
}

/// An optional number that, written as a list, gives a data set for each value.
#[derive(Clone)]
pub struct Sweep {
    pub values: Vec<Option<usize>>,
    pub listed: bool,
}

impl<'a> Protocol<'a> {
    pub fn read(node: Option<&'a Node>) -> Result<Self, InputError> {
        let mut protocol = Self {
            sampling: Sampling {
                scheme: Scheme::Holdout {
                    fraction: DEFAULT_HOLDOUT,
                    repeats: DEFAULT_HOLDOUT_REPEATS,
                },
                train_size: Sweep::read(None, 0)?,
                scheme_node: None,
            },
            tune_folds: Tuning::default().folds,
            tune_metric: Tuning::default().metric.name,
            tune_metric_node: None,
            trials: None,
            seeds: 1,
            standardize: true,
        };
        let Some(node) = node.filter(|node| !node.items().is_empty()) else {
            return Ok(protocol);
        };
        let fields = node.fields(&["split", "train_size", "tune", "seeds", "standardize"])?;
        protocol.seeds = fields
            .read("seeds", |node| node.count(1..=MAX_SEEDS))?
            .unwrap_or(1);
        protocol.sampling = protocol.sampling.changed_by(fields)?;
        protocol.standardize = fields.read("standardize", Node::flag)?.unwrap_or(true);
        if let Some(tune) =
            fields.read("tune", |node| node.fields(&["folds", "metric", "trials"]))?
        {
            protocol.trials = tune.read("trials", |node| node.count(1..=MAX_CANDIDATES))?;
            if let Some(folds) = tune.get("folds") {
                protocol.tune_folds = folds.count(2..=MAX_SPLITS)?;
            }
            if let Some(node) = tune.get("metric") {
                protocol.tune_metric = tuning_metric(node)?.name;
                protocol.tune_metric_node = Some(node);
            }
        }
        Ok(protocol)
    }
}

impl<'a> Sampling<'a> {
    /// This, with the `split` and `train_size` that `fields` holds.
    pub fn changed_by(&self, fields: Fields<'a>) -> Result<Self, InputError> {
        let mut sampling = self.clone();
        if let Some(node) = fields.get("split") {
            (sampling.scheme, sampling.scheme_node) = (Scheme::read(node)?, Some(node));
        }
        if let Some(node) = fields.get("train_size") {
            sampling.train_size = Sweep::read(Some(node), MAX_ROWS)?;
        }
        Ok(sampling)
    }
}

impl Scheme {
    fn read(node: &Node) -> Result<Self, InputError> {
        const FORMS: &str = "write one of `{holdout: 0.3, repeats: 20}`, `{folds: 10, repeats: 1}`, \
                             `{column: NAME}`, `{column: NAME, test: VALUE}`, \
                             `{time: NAME, folds: 5}`, `{file: splits.csv}` and `none`";
        if node.scalar() == Some("none") {
            return Ok(Self::None);
        }
        node.entries().map_err(|error| error.remedy(FORMS))?;
        let fields = node.fields(&[
            "holdout",
            "folds",
            "column",
            "test",
            "time",
            "gap",
            "repeats",
            "validation",
            "file",
        ])?;
        if let Some(file) = fields.read("file", Node::text)? {
            let mixed = |_| node.error("this mixes two ways to split").remedy(FORMS);
            node.fields(&["file"]).map_err(mixed)?;
            return Ok(Self::File(node.folder().join(file)));
        }
        let repeats = fields.read("repeats", |node| node.count(1..=MAX_SPLITS))?;
        let holdout = fields.read("holdout", |node| {
            let wanted = "the share of rows to test on, above 0 and below 1";
            node.number_where(wanted, |share| share > 0.0 && share < 1.0)
        })?;
        let folds = fields.read("folds", |node| node.count(2..=MAX_SPLITS))?;
        let values = |key| fields.read(key, |node| super::columns::texts(node.some_items()?));
        let (tested, validation) = (values("test")?, values("validation")?);
        let (column, time) = (
            fields.read("column", Node::text)?,
            fields.read("time", Node::text)?,
        );
        let gap = fields.read("gap", |node| {
            node.number_where("a number of 0 or more", |gap| gap >= 0.0)
        })?;
        match (holdout, folds, column, time) {
            _ if gap.is_some() && time.is_none() => Err(node
                .error("`gap` is a length of time, and this split has no `time`")
                .remedy("write it as `{time: COLUMN, folds: 5, gap: 7}`")),
            _ if validation.is_some() && tested.is_none() => Err(node
                .error("`validation` needs a split with fixed `test` rows")
                .remedy("write it as `{column: NAME, test: A, validation: B}`")),
            (None, None, Some(column), None) if repeats.is_none() => Ok(Self::Column {
                name: column.to_owned(),
                test: tested.unwrap_or_default(),
                validation: validation.unwrap_or_default(),
            }),
            _ if tested.is_some() && column.is_none() => Err(node
                .error("`test` needs the `column` that holds this value")
                .remedy("add it; a file of test rows goes under the data set's own key `test`")),
            (_, None, None, None) => Ok(Self::Holdout {
                fraction: holdout.unwrap_or(DEFAULT_HOLDOUT),
                repeats: repeats.unwrap_or(DEFAULT_HOLDOUT_REPEATS),
            }),
            (None, Some(folds), None, None) => Ok(Self::Folds {
                folds,
                repeats: repeats.unwrap_or(1),
            }),
            (None, _, None, Some(column)) if repeats.is_none() => Ok(Self::Time {
                column: column.to_owned(),
                folds: folds.unwrap_or(DEFAULT_TIME_FOLDS),
                gap: gap.unwrap_or(0.0),
            }),
            _ => Err(node.error("this mixes two ways to split").remedy(FORMS)),
        }
    }

    /// Whether it is one split that the user fixed, whose test rows are all the evidence there is.
    pub fn is_fixed_test(&self) -> bool {
        matches!(self, Self::TestFile)
            || matches!(self, Self::Column { test, .. } if !test.is_empty())
    }

    /// The fewest folds that the rows must allow.
    pub fn folds_needed(&self) -> usize {
        match *self {
            Self::Holdout { .. } => 1,
            Self::Folds { folds, .. } | Self::Time { folds, .. } => folds,
            _ => 0,
        }
    }

    /// How many splits there will be, known before they are made.
    pub fn count(&self, data: &Dataset) -> usize {
        match *self {
            Self::Holdout { repeats, .. } => repeats,
            Self::Folds { folds, repeats } => folds * repeats,
            Self::Column { .. } | Self::File(_) | Self::TestFile | Self::Partitions => {
                data.given_splits.iter().flatten().count()
            }
            Self::Time { folds, .. } => folds,
            Self::None => 1,
        }
    }

    /// The test rows of all splits together, near enough to estimate memory.
    pub fn tested_rows(&self, data: &Dataset) -> f64 {
        let rounds = match *self {
            Self::Holdout { fraction, repeats } => fraction * repeats as f64,
            Self::Folds { repeats, .. } => repeats as f64,
            Self::File(_) => {
                let splits = data.given_splits.iter().flatten();
                return splits.map(|split| split.test.len() as f64).sum();
            }
            Self::Column { .. }
            | Self::TestFile
            | Self::Partitions
            | Self::Time { .. }
            | Self::None => 1.0,
        };
        rounds * data.rows() as f64
    }

    pub fn splits(&self, data: &Dataset, seed: u64) -> Vec<Split> {
        match *self {
            Self::Holdout { fraction, repeats } => data::holdouts(data, fraction, repeats, seed),
            Self::Folds { folds, repeats } => data::repeated_folds(data, folds, repeats, seed),
            Self::Column { .. } | Self::File(_) | Self::TestFile | Self::Partitions => {
                data.given_splits.clone().unwrap_or_default()
            }
            Self::Time { folds, .. } => data::repeated_folds(data, folds, 1, seed),
            Self::None => vec![Split {
                train: (0..data.rows()).collect(),
                test: (0..data.rows()).collect(),
            }],
        }
    }

    pub fn resolved(&self) -> serde_json::Value {
        match self {
            Self::Holdout { fraction, repeats } => json!({"holdout": fraction, "repeats": repeats}),
            Self::Folds { folds, repeats } => json!({"folds": folds, "repeats": repeats}),
            Self::Column {
                name,
                test,
                validation,
            } => {
                let mut resolved = json!({"column": name});
                for (key, values) in [("test", test), ("validation", validation)] {
                    if !values.is_empty() {
                        resolved[key] = json!(values);
                    }
                }
                resolved
            }
            Self::File(path) => {
                json!({"file": path.file_name().map(|name| name.to_string_lossy())})
            }
            Self::Time {
                column,
                folds,
                gap: 0.0,
            } => json!({"time": column, "folds": folds}),
            Self::Time { column, folds, gap } => {
                json!({"time": column, "folds": folds, "gap": gap})
            }
            Self::TestFile => json!("test"),
            Self::Partitions => json!("partitions"),
            Self::None => json!("none"),
        }
    }
}

impl Sweep {
    pub fn read(node: Option<&Node>, most: usize) -> Result<Self, InputError> {
        let mut values = Vec::new();
        for item in node.map(Node::some_items).transpose()?.unwrap_or_default() {
            let value = Some(item.count(2..=most)?);
            if !values.contains(&value) {
                values.push(value);
            }
        }
        if values.is_empty() {
            values.push(None);
        }
        let listed = node.is_some_and(|node| node.scalar().is_none());
        Ok(Self { values, listed })
    }
}

fn tuning_metric(node: &Node) -> Result<&'static Metric, InputError> {
    let metric = metric(node)?;
    if !metric.can_tune() {
        let error = node.error(format!("inner folds cannot measure '{}'", metric.name));
        return Err(error.remedy("tune on a metric of the predictions, such as mae"));
    }
    Ok(metric)
}

pub fn metric(node: &Node) -> Result<&'static Metric, InputError> {
    let text = node.text()?;
    if let Some(metric) = metrics::find(text) {
        return Ok(metric);
    }
    let stem = text.split('@').next().unwrap_or(text);
    if metrics::find(&format!("{stem}@1")).is_some() {
        let error = node.error(format!("'{text}' does not say how many places count"));
        return Err(error.remedy(format!("write a whole number from 1 up, as in {stem}@10")));
    }
    if metrics::find(&format!("{stem}@0.9")).is_some() {
        let error = node.error(format!("'{text}' needs a coverage between 0 and 1"));
        return Err(error.remedy(format!("write a share, as in {stem}@0.9 for 90%")));
    }
    let names: Vec<&str> = metrics::ALL.iter().map(|metric| metric.name).collect();
    Ok(&metrics::ALL[node.choice("metric", &names)?])
}
