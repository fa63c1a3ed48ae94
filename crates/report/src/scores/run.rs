//! A plan with its outcomes.

use rankbench_models::data::Split;
use rankbench_models::model::Record;
use rankbench_study::plan::Plan;
use rankbench_study::runner::EvaluationResult;
use rayon::prelude::*;

use crate::stats;

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub plan: &'a Plan,
    /// Sorted by data set, method and split.
    pub outcomes: &'a [EvaluationResult],
}

impl<'a> Run<'a> {
    pub fn outcomes_of(self, dataset: usize, method: usize) -> &'a [EvaluationResult] {
        let before = |method| {
            self.outcomes
                .partition_point(|o| (o.dataset, o.method) < (dataset, method))
        };
        &self.outcomes[before(method)..before(method + 1)]
    }

    /// The records of the splits that did not fail.
    pub fn records(self, dataset: usize, method: usize) -> impl Iterator<Item = &'a Record> {
        self.outcomes_of(dataset, method)
            .iter()
            .filter_map(EvaluationResult::record)
    }

    /// Those records, each with its split.
    pub fn tests(
        self,
        dataset: usize,
        method: usize,
    ) -> impl Iterator<Item = (&'a Split, &'a Record)> {
        let splits = &self.plan.datasets[dataset].splits;
        (self.outcomes_of(dataset, method).iter())
            .filter_map(|o| Some((&splits[o.split], o.record()?)))
    }

    /// `value` is given an outcome, the number of a seed, and the fit under that seed.
    pub fn by_seed(
        self,
        value: &(dyn Fn(&EvaluationResult, usize, &Record) -> Option<f64> + Sync),
    ) -> BySeed {
        let of_outcome = |outcome: &EvaluationResult| {
            let fits = outcome
                .record()
                .into_iter()
                .flat_map(Record::by_seed)
                .enumerate();
            let values =
                fits.map(|(seed, fit)| value(outcome, seed, fit).filter(|v| v.is_finite()));
            values.collect()
        };
        let found: Vec<Vec<Option<f64>>> = self.outcomes.par_iter().map(of_outcome).collect();
        let mut values: BySeed = (self.plan.datasets.iter())
            .map(|dataset| vec![vec![Vec::new(); dataset.splits.len()]; self.plan.methods.len()])
            .collect();
        for (outcome, value) in self.outcomes.iter().zip(found) {
            values[outcome.dataset][outcome.method][outcome.split] = value;
        }
        values
    }

    /// By data set, method and split, the mean over the seeds.
    pub fn tabulate(
        self,
        value: &(dyn Fn(&EvaluationResult, &Record) -> Option<f64> + Sync),
    ) -> Vec<Vec<Vec<Option<f64>>>> {
        means_over_seeds(&self.by_seed(&|outcome, _, record| value(outcome, record)))
    }
}

/// By data set, method, split and seed. A split that failed has no seeds.
pub type BySeed = Vec<Vec<Vec<Vec<Option<f64>>>>>;

/// `None` unless every seed has a value.
pub fn mean_over_seeds(values: &[Option<f64>]) -> Option<f64> {
    match values {
        [only] => *only,
        _ => stats::mean(&values.iter().copied().collect::<Option<Vec<_>>>()?),
    }
}

pub fn means_over_seeds(values: &BySeed) -> Vec<Vec<Vec<Option<f64>>>> {
    let of_method = |splits: &Vec<Vec<_>>| splits.iter().map(|one| mean_over_seeds(one)).collect();
    let of_dataset = |methods: &Vec<_>| methods.iter().map(of_method).collect();
    values.iter().map(of_dataset).collect()
}
