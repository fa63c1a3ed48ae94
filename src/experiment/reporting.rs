//! What a spec asks of its report: the figures to measure, claims to judge and published columns.

use super::yaml::{Fields, Node, Value};
use super::{Claim, Plan, Published, claims, published};
use crate::io::InputError;
use crate::metrics::{self, Metric};

/// Half the width of the region of practical equivalence, in a metric's own units.
pub const DEFAULT_ROPE: f64 = 0.01;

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
    /// Reads the top-level keys `rope`, `published` and `claims`, which refer to the rest of `plan`.
    pub(super) fn read(spec: Fields, plan: &Plan) -> Result<Self, InputError> {
        let measured = plan.measured();
        let mut reporting = Self {
            claims: Vec::new(),
            published: spec
                .read("published", |node| published::read(node, plan, &measured))?
                .unwrap_or_default(),
            ropes: spec
                .read("rope", |node| read_ropes(node, &measured))?
                .unwrap_or_default(),
        };
        if let Some(node) = spec.get("claims") {
            reporting.claims = claims::read(node, plan, &measured, &reporting)?;
        }
        Ok(reporting)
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

pub(super) fn read_width(node: &Node) -> Result<f64, InputError> {
    node.number_where("a number of 0 or more", |width| width >= 0.0)
}

fn read_ropes(
    node: &Node,
    measured: &[Measured],
) -> Result<Vec<(Option<String>, f64)>, InputError> {
    let Value::Map(entries) = node.value() else {
        return Ok(vec![(None, read_width(node)?)]);
    };
    let mut names: Vec<&str> = measured
        .iter()
        .flat_map(|m| [m.metric.name, &m.name])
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
