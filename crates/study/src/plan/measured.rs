//! The figures that a plan gives, and the names by which claims speak of them.

use rankbench_models::metrics::{self, Metric};

use super::blend::FRONT;
use super::planned::Plan;
use crate::spec::{Method, OutlinedDataset, OutlinedMethod, OutlinedMetric, PlanOutline};

/// The columns of `fits.csv` that claims can speak of. Lower is better in each.
pub const FIT_COLUMNS: [&str; 3] = ["objective", "gap", "iterations"];

/// A metric on one target.
#[derive(Debug)]
pub struct TargetMetric {
    /// Such as `mae`, or `rmse:clicks` where a data set has several targets.
    pub name: String,
    pub metric: &'static Metric,
    /// For each data set that has this figure, the position of the target.
    pub targets: Vec<Option<usize>>,
}

impl Plan {
    /// The figures in the result files, in the order of the spec's metrics.
    pub fn measured(&self) -> Vec<TargetMetric> {
        let mut all: Vec<TargetMetric> = Vec::new();
        for metric in self.metrics.iter().filter_map(|name| metrics::find(name)) {
            for (position, dataset) in self.datasets.iter().enumerate() {
                let targets = &dataset.data.targets;
                for target in (0..targets.len()).filter(|&t| metric.applies(&dataset.data, t)) {
                    let name = match targets.len() {
                        1 => metric.name.to_owned(),
                        _ => format!("{}:{}", metric.name, targets[target].name),
                    };
                    let index = all.iter().position(|m| m.name == name).unwrap_or_else(|| {
                        all.push(TargetMetric {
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

    pub fn outline(&self) -> PlanOutline {
        let datasets = self.datasets.iter().map(|dataset| OutlinedDataset {
            name: dataset.name.clone(),
            family: dataset.family.clone(),
            sweep: dataset.sweep.clone(),
            full: self.counterpart(dataset),
        });
        let method = |method: &Method| OutlinedMethod {
            name: method.name.clone(),
            traits: method.traits.clone(),
            settings: (method.settings())
                .filter(|(_, values)| values.len() == 1)
                .map(|(key, values)| (key.to_string(), values.concat()))
                .collect(),
        };
        let metrics = self.measured().into_iter().map(|measured| OutlinedMetric {
            on_dataset: measured.targets.iter().map(Option::is_some).collect(),
            name: measured.name,
        });
        let front = self.blends.as_ref().map(|blends| OutlinedMetric {
            name: FRONT.to_owned(),
            on_dataset: blends.positions.iter().map(Option::is_some).collect(),
        });
        PlanOutline {
            datasets: datasets.collect(),
            methods: self.methods.iter().map(method).collect(),
            metrics: metrics.chain(front).collect(),
            fit_columns: &FIT_COLUMNS,
        }
    }
}
