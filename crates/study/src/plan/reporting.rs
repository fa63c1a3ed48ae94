//! What a spec asks of its report: the figures to measure, claims to judge and published columns.

use std::path::Path;

use rankbench_models::metrics;
use rankbench_models::metrics::Metric;
use rankbench_tables::fault::InputError;

use super::load::{SPEC_KEYS, read_text};
use super::planned::Plan;
use crate::spec;
use crate::spec::{Claim, Fields, Node, Outline, Published, Value, published};

/// Half the width of the region of practical equivalence, in a metric's own units.
const DEFAULT_ROPE: f64 = 0.01;

/// The columns of `fits.csv` that claims can speak of. Lower is better in each.
pub const FIT_COLUMNS: [&str; 3] = ["objective", "gap", "iterations"];

#[derive(Debug, Default)]
pub struct Reporting {
    pub claims: Vec<Claim>,
    /// At most one for each metric.
    pub published: Vec<Published>,
    /// By the name of a metric; `None` is for all of them.
    ropes: Vec<(Option<String>, f64)>,
}

/// A metric on one target.
#[derive(Debug)]
pub struct Measured {
    /// Such as `mae`, or `rmse:clicks` where a data set has several targets.
    pub name: String,
    pub metric: &'static Metric,
    /// For each data set that has this figure, the position of the target.
    pub targets: Vec<Option<usize>>,
}

impl Plan {
    /// The figures in the result files, in the order of the spec's metrics.
    pub fn measured(&self) -> Vec<Measured> {
        let mut all: Vec<Measured> = Vec::new();
        for metric in self.metrics.iter().filter_map(|name| metrics::find(name)) {
            for (position, dataset) in self.datasets.iter().enumerate() {
                let targets = &dataset.data.targets;
                for target in (0..targets.len()).filter(|&t| metric.applies(&dataset.data, t)) {
                    let name = match targets.len() {
                        1 => metric.name.to_owned(),
                        _ => format!("{}:{}", metric.name, targets[target].name),
                    };
                    let index = all.iter().position(|m| m.name == name).unwrap_or_else(|| {
                        all.push(Measured {
                            name,
                            metric,
                            targets: vec![None; self.datasets.len()],
                        });
                        all.len() - 1
                    });
                    all[index].targets[position] = Some(target);
                }
            }
        }
        all
    }
}

impl Reporting {
    /// Reads the top-level keys `rope`, `published` and `claims`.
    pub(super) fn read(spec: Fields, outline: &Outline) -> Result<Self, InputError> {
        Self::default().extended(spec, outline)
    }

    /// No claims, and this rope for every metric if one is given.
    pub fn with_rope(rope: Option<f64>) -> Self {
        Self {
            ropes: Vec::from_iter(rope.map(|rope| (None, rope))),
            ..Self::default()
        }
    }

    /// Adds what a file asks for: a list of claims, or a spec, of which only `claims`,
    /// `published` and `rope` are read. A rope that is set already stays.
    pub fn with_file(mut self, path: &Path, outline: &Outline) -> Result<Self, InputError> {
        let root = spec::parse(path, &read_text(path)?)?;
        if let Value::List(_) = root.value() {
            self.claims = spec::read(&root, outline, &self)?;
            return Ok(self);
        }
        let fields = root.fields(&SPEC_KEYS)?;
        if fields.get("published").is_none() {
            fields.require("claims", "[{claim: A is better., beats: [A, B]}]")?;
        }
        self.extended(fields, outline)
    }

    fn extended(mut self, spec: Fields, outline: &Outline) -> Result<Self, InputError> {
        let published = spec.read("published", |node| published::read(node, outline))?;
        self.published = published.unwrap_or_default();
        let ropes = spec.read("rope", |node| read_ropes(node, outline))?;
        if self.ropes.is_empty() {
            self.ropes = ropes.unwrap_or_default();
        }
        if let Some(node) = spec.get("claims") {
            self.claims = spec::read(node, outline, &self)?;
        }
        Ok(self)
    }

    /// `rmse:clicks` takes its own entry, or else that of `rmse`.
    pub fn rope(&self, metric: &str) -> f64 {
        let entry = |name: Option<&str>| self.ropes.iter().find(|(key, _)| key.as_deref() == name);
        [Some(metric), metric.split(':').next(), None]
            .into_iter()
            .find_map(entry)
            .map_or(DEFAULT_ROPE, |(_, rope)| *rope)
    }

    pub fn published_for(&self, metric: &str) -> Option<&Published> {
        self.published.iter().find(|table| table.metric == metric)
    }
}

pub fn read_width(node: &Node) -> Result<f64, InputError> {
    node.number_where("a number of 0 or more", |width| width >= 0.0)
}

fn read_ropes(node: &Node, outline: &Outline) -> Result<Vec<(Option<String>, f64)>, InputError> {
    let Value::Map(entries) = node.value() else {
        return Ok(vec![(None, read_width(node)?)]);
    };
    let mut names: Vec<&str> = (outline.metric_names().into_iter())
        .flat_map(|name| [name.split(':').next().unwrap_or(name), name])
        .collect();
    names.sort_unstable();
    names.dedup();
    (entries.iter())
        .map(|(key, width)| {
            Ok((
                Some(names[key.choice("metric", &names)?].to_owned()),
                read_width(width)?,
            ))
        })
        .collect()
}
