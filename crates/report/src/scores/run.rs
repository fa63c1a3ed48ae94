//! A plan with its outcomes.

use rankbench_models::data::Split;
use rankbench_models::model::Record;
use rankbench_study::plan::Plan;
use rankbench_study::runner::EvaluationResult;
use rayon::prelude::*;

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

    pub fn tabulate(
        self,
        value: &(dyn Fn(&EvaluationResult, &Record) -> Option<f64> + Sync),
    ) -> Vec<Vec<Vec<Option<f64>>>> {
        let found: Vec<Option<f64>> = (self.outcomes.par_iter())
            .map(|outcome| value(outcome, outcome.record()?).filter(|v| v.is_finite()))
            .collect();
        let mut values: Vec<_> = (self.plan.datasets.iter())
            .map(|dataset| vec![vec![None; dataset.splits.len()]; self.plan.methods.len()])
            .collect();
        for (outcome, value) in self.outcomes.iter().zip(found) {
            values[outcome.dataset][outcome.method][outcome.split] = value;
        }
        values
    }
}
