//! Every metric of every method on each subgroup, over the test rows of all splits.

use rankbench_models::contract::Complexity;
use rankbench_models::data::Dataset;
use rankbench_models::metrics::{Metric, Prediction};
use rankbench_study::plan::TargetMetric;
use rayon::prelude::*;

use super::rows::SubgroupRows;
use crate::scores::{PooledTestSet, Run, pooled_prediction};
use crate::stats::{Estimate, SamplingError};

/// The subgroups of one target of one data set.
pub struct SubgroupAnalysis<'a> {
    /// What tells it from the others on its page.
    pub name: &'a str,
    pub measured: Vec<&'a TargetMetric>,
    /// Of all tested rows, by method. A method with a failed split has none.
    pub predictions: Vec<Option<Prediction>>,
    pub whole: Subgroup<'a>,
    /// Column by column. A value that was never tested is among them.
    pub subgroups: Vec<Subgroup<'a>>,
}

pub struct Subgroup<'a> {
    /// Empty for all rows together.
    pub column: &'a str,
    /// Empty for the rows whose cell is missing.
    pub value: &'a str,
    pub rows: usize,
    /// By method and metric.
    pub scores: Vec<Vec<Option<SubgroupScore>>>,
    pub(super) sample: SubgroupRows<'a>,
}

#[derive(Clone, Copy)]
pub struct SubgroupScore {
    pub estimate: Estimate,
    pub error: Option<SamplingError>,
}

impl<'a> SubgroupAnalysis<'a> {
    /// One for each measured target, with the position of its data set. `tested` has those of the
    /// plan's data sets that have subgroups.
    pub fn all(
        run: Run<'a>,
        measured: &'a [TargetMetric],
        tested: &'a [(usize, PooledTestSet)],
    ) -> Vec<(usize, Self)> {
        let targets = (tested.iter())
            .flat_map(|(d, one)| (0..one.data.targets.len()).map(move |t| (*d, one, t)));
        let analysis = |(dataset, tested, target)| {
            let applies =
                |m: &&TargetMetric| m.targets[dataset] == Some(target) && m.metric.scores_rows();
            let measured = Vec::from_iter(measured.iter().filter(applies));
            (!measured.is_empty())
                .then(|| (dataset, Self::new(run, dataset, measured, tested, target)))
        };
        targets.filter_map(analysis).collect()
    }

    fn new(
        run: Run<'a>,
        dataset: usize,
        measured: Vec<&'a TargetMetric>,
        tested: &'a PooledTestSet,
        target: usize,
    ) -> Self {
        let (plan, planned) = (run.plan, &run.plan.datasets[dataset]);
        let of_method = |m: usize| {
            // A constant baseline has its own constant for each metric.
            let is_constant = plan.methods[m].complexity() == Complexity::Constant;
            let metrics = measured
                .iter()
                .take(if is_constant { measured.len() } else { 1 });
            let each = metrics.map(|one| pooled_prediction(run, dataset, m, one.metric, target, 0));
            each.collect::<Option<Vec<_>>>().unwrap_or_default()
        };
        let predictions = Vec::from_iter((0..plan.methods.len()).map(of_method));
        Self::of_predictions(
            &planned.name,
            tested,
            target,
            measured,
            predictions,
            plan.seed,
        )
    }

    /// `predictions` has one of all `tested` rows for each method, or one for each metric, or none
    /// if it failed.
    pub fn of_predictions(
        name: &'a str,
        tested: &'a PooledTestSet,
        target: usize,
        measured: Vec<&'a TargetMetric>,
        predictions: Vec<Vec<Prediction>>,
        seed: u64,
    ) -> Self {
        let metrics = Vec::from_iter(measured.iter().map(|measured| measured.metric));
        let subgroup = |column, value, rows, whole: Option<&Subgroup>| {
            let sample = SubgroupRows::new(tested, target, rows);
            let of_method = |(m, prediction): (usize, &Vec<Prediction>)| {
                let scores = match &prediction[..] {
                    [] => None,
                    [one] => Some(sample.score(&metrics, one, seed)),
                    each => Some(Vec::from_iter(
                        (metrics.iter().zip(each))
                            .flat_map(|(&metric, own)| sample.score(&[metric], own, seed)),
                    )),
                };
                let with_interval = |at: usize| {
                    let usual = whole.and_then(|whole| whole.scores[m][at]?.error);
                    Some(SubgroupScore::new(
                        metrics[at],
                        scores.as_ref()?[at]?,
                        usual,
                    ))
                };
                (0..metrics.len()).map(with_interval).collect()
            };
            Subgroup {
                column,
                value,
                rows: sample.distinct_rows(),
                scores: predictions.iter().enumerate().map(of_method).collect(),
                sample,
            }
        };
        let whole = subgroup("", "", (0..tested.origins.len()).collect(), None);
        let mut members = Vec::new();
        for by in &tested.subgroups {
            let first = members.len();
            members.extend(
                by.names
                    .iter()
                    .map(|name| (&*by.column, &**name, Vec::new())),
            );
            for (row, &value) in by.of_row.iter().enumerate() {
                members[first + value].2.push(row);
            }
        }
        let one = |(column, value, rows)| subgroup(column, value, rows, Some(&whole));
        let subgroups = members.into_par_iter().map(one).collect();
        Self {
            name,
            measured,
            predictions: Vec::from_iter(
                predictions.into_iter().map(|each| each.into_iter().next()),
            ),
            whole,
            subgroups,
        }
    }

    /// The tested rows.
    pub fn data(&self) -> &Dataset {
        &self.whole.sample.tested.data
    }

    pub fn target(&self) -> usize {
        self.whole.sample.target
    }
}

impl SubgroupScore {
    /// `usual` is the error on all rows.
    fn new(
        metric: &Metric,
        (value, own): (f64, Option<SamplingError>),
        usual: Option<SamplingError>,
    ) -> Self {
        let error = own.map(|own| usual.map_or(own, |usual| own.shrunk_towards(usual)));
        let (least, most) = metric.bounds();
        let ends = |margin: f64| {
            (
                (value - margin).max(least).min(value),
                (value + margin).min(most).max(value),
            )
        };
        let interval = error.map(|error| ends(error.margin_of_error()));
        Self {
            estimate: Estimate { value, interval },
            error,
        }
    }
}
