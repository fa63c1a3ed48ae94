//! A plan with its outcomes, and the scores that they give.

use rayon::prelude::*;

use super::scores::{Measure, Scores, Subject, slug};
use crate::experiment::{FIT_COLUMNS, Plan, PlannedDataset};
use crate::optim::{FitReport, Status};
use crate::runner::Outcome;
use crate::selection::Record;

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

    pub fn scores(self) -> Scores {
        let plan = self.plan;
        let mut measures: Vec<Measure> = Vec::new();
        for measured in plan.measured() {
            let metric = measured.metric;
            let mut values = self.tabulate(&|outcome, record| {
                let dataset = &plan.datasets[outcome.dataset];
                let target = measured.targets[outcome.dataset]?;
                record.score(
                    metric,
                    &dataset.data,
                    target,
                    &dataset.splits[outcome.split].test,
                )
            });
            for (methods, _) in values
                .iter_mut()
                .zip(&measured.targets)
                .filter(|(_, t)| t.is_none())
            {
                methods.iter_mut().for_each(Vec::clear);
            }
            measures.push(Measure {
                title: match measured.name.split_once(':') {
                    Some((_, target)) => format!("{} of {target}", metric.title),
                    None => metric.title.to_owned(),
                },
                slug: slug(&measured.name, &measures),
                lower_is_better: metric.lower_is_better,
                rope: plan.reporting.rope(&measured.name),
                name: measured.name,
                values,
            });
        }
        Scores {
            datasets: plan.datasets.iter().map(subject).collect(),
            methods: plan
                .methods
                .iter()
                .map(|method| method.name.clone())
                .collect(),
            measures,
        }
    }

    /// The columns of `fits.csv` that claims can speak of.
    pub fn fit_measures(self) -> Vec<Measure> {
        let columns: [fn(&FitReport) -> Option<f64>; 3] = [
            |fit| fit.objective,
            |fit| fit.gap,
            |fit| Some(fit.iterations as f64),
        ];
        let titles = ["Objective", "Duality gap", "Iterations"];
        (FIT_COLUMNS.into_iter().zip(titles).zip(columns))
            .map(|((name, title), column)| Measure {
                name: name.to_owned(),
                title: title.to_owned(),
                slug: name.to_owned(),
                lower_is_better: true,
                rope: self.plan.reporting.rope(name),
                values: self.tabulate(&|_, record| column(&record.fit)),
            })
            .collect()
    }

    fn tabulate(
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
fn usable(outcome: &Outcome) -> Option<&Record> {
    outcome
        .result
        .as_ref()
        .ok()
        .filter(|record| record.fit.status != Status::Failed)
}

fn subject(dataset: &PlannedDataset) -> Subject {
    let test: usize = dataset.splits.iter().map(|split| split.test.len()).sum();
    let train: usize = dataset.splits.iter().map(|split| split.train.len()).sum();
    Subject {
        name: dataset.name.clone(),
        family: dataset.family.clone(),
        sweep: dataset.sweep.clone(),
        test_ratio: (train > 0).then(|| test as f64 / train as f64),
    }
}
