//! A plan with its outcomes.

use std::borrow::Cow;

use rankbench_models::contract::Complexity;
use rankbench_models::control::Status;
use rankbench_models::data::Split;
use rankbench_models::metrics::{Metric, Prediction};
use rankbench_models::model::Record;
use rankbench_study::plan::Plan;
use rankbench_study::runner::Outcome;
use rayon::prelude::*;

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub plan: &'a Plan,
    /// Sorted by data set, method and split.
    pub outcomes: &'a [Outcome],
}

impl<'a> Run<'a> {
    fn outcomes_of(self, dataset: usize, method: usize) -> &'a [Outcome] {
        let before = |method| {
            self.outcomes
                .partition_point(|o| (o.dataset, o.method) < (dataset, method))
        };
        &self.outcomes[before(method)..before(method + 1)]
    }

    /// The records of the splits that did not fail.
    pub fn records(self, dataset: usize, method: usize) -> impl Iterator<Item = &'a Record> {
        self.outcomes_of(dataset, method).iter().filter_map(usable)
    }

    /// Those records, each with its split.
    pub fn tests(
        self,
        dataset: usize,
        method: usize,
    ) -> impl Iterator<Item = (&'a Split, &'a Record)> {
        let splits = &self.plan.datasets[dataset].splits;
        (self.outcomes_of(dataset, method).iter())
            .filter_map(|o| Some((&splits[o.split], usable(o)?)))
    }

    /// What `metric` scores. A baseline is the best constant for each metric, by its training rows.
    pub fn prediction(
        self,
        (dataset, method): (usize, usize),
        (split, record): (&Split, &'a Record),
        metric: &Metric,
        target: usize,
    ) -> Cow<'a, Prediction> {
        let (data, mut prediction) = (
            &self.plan.datasets[dataset].data,
            Cow::Borrowed(&record.predictions[target]),
        );
        if self.plan.methods[method].complexity() == Complexity::Constant
            && let Some(best) = metric.best_constant(data, target, &split.train)
        {
            prediction.to_mut().values.fill(best);
        }
        prediction
    }

    pub fn tabulate(
        self,
        value: &(dyn Fn(&Outcome, &Record) -> Option<f64> + Sync),
    ) -> Vec<Vec<Vec<Option<f64>>>> {
        let found: Vec<Option<f64>> = (self.outcomes.par_iter())
            .map(|outcome| value(outcome, usable(outcome)?).filter(|v| v.is_finite()))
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

/// A solver that broke down leaves a record, but no predictions worth scoring.
pub fn usable(outcome: &Outcome) -> Option<&Record> {
    outcome
        .result
        .as_ref()
        .ok()
        .filter(|record| record.fit.status != Status::Failed)
}
