//! How one method fared on one split of one data set.

use std::borrow::Cow;

use rankbench_models::contract::Complexity;
use rankbench_models::control::Status;
use rankbench_models::metrics::{Metric, Prediction};
use rankbench_models::model::Record;

use crate::plan::Plan;

/// A run gives these sorted by data set, method and split, each a position in the plan.
#[derive(Debug)]
pub struct EvaluationResult {
    pub dataset: usize,
    pub method: usize,
    pub split: usize,
    /// The record, or why there is none.
    pub result: Result<Record, String>,
    /// This method's share of its job's time, even if an earlier run spent it.
    pub seconds: Option<f64>,
}

impl EvaluationResult {
    /// `None` if the fit failed. A solver that broke down leaves a record, but no usable predictions.
    pub fn record(&self) -> Option<&Record> {
        let record = self.result.as_ref().ok();
        record.filter(|record| record.fit.status != Status::Failed)
    }

    /// The prediction of the test rows that `metric` scores. That of a constant baseline depends on
    /// the metric: it is the constant that scores best on the training rows.
    pub fn prediction(
        &self,
        plan: &Plan,
        metric: &Metric,
        target: usize,
    ) -> Option<Cow<'_, Prediction>> {
        let (fitted, dataset) = (
            &self.record()?.predictions[target],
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
