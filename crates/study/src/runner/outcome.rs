//! How one method fared on one split of one data set.

use std::borrow::Cow;

use rankbench_models::contract::Complexity;
use rankbench_models::control::Status;
use rankbench_models::metrics::{Metric, Prediction};
use rankbench_models::model::Record;
use serde::{Deserialize, Serialize};

use crate::plan::Plan;

/// What a job took. All but `wall` are processor time, which is NaN where it is not known.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Seconds {
    pub wall: f64,
    pub tune: f64,
    pub fit: f64,
    pub predict: f64,
}

impl Seconds {
    pub(super) fn divided_by(self, count: usize) -> Self {
        let count = count as f64;
        Self {
            wall: self.wall / count,
            tune: self.tune / count,
            fit: self.fit / count,
            predict: self.predict / count,
        }
    }
}

/// A run gives these sorted by data set, method and split, each a position in the plan.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct EvaluationResult {
    pub dataset: usize,
    pub method: usize,
    pub split: usize,
    /// The record, or why there is none.
    pub result: Result<Record, String>,
    /// This method's share of its job's time, even if an earlier run spent it.
    pub seconds: Option<Seconds>,
}

impl EvaluationResult {
    /// `None` if the fit failed. A solver that broke down leaves a record, but no usable predictions.
    pub fn record(&self) -> Option<&Record> {
        let record = self.result.as_ref().ok();
        record.filter(|record| record.by_seed().all(|one| one.fit.status != Status::Failed))
    }

    /// The prediction of the test rows that `metric` scores, under the seed with this number.
    /// That of a constant baseline depends on
    /// the metric: it is the constant that scores best on the training rows.
    pub fn prediction(
        &self,
        plan: &Plan,
        metric: &Metric,
        target: usize,
        seed: usize,
    ) -> Option<Cow<'_, Prediction>> {
        let (fitted, dataset) = (
            &self.record()?.by_seed().nth(seed)?.predictions[target],
            &plan.datasets[self.dataset],
        );
        let best = (plan.methods[self.method].complexity() == Complexity::Constant).then(|| {
            metric.best_constant(&dataset.data, target, &dataset.splits[self.split].train)
        });
        Some(match best.flatten() {
            Some(constant) => Cow::Owned(Prediction {
                values: vec![constant; fitted.values.len()],
                ..fitted.clone()
            }),
            None => Cow::Borrowed(fitted),
        })
    }
}
