//! How one method fared on one split of one data set.

use rankbench_models::model::Record;

/// A run gives these sorted by data set, method and split, each a position in the plan.
#[derive(Debug)]
pub struct Outcome {
    pub dataset: usize,
    pub method: usize,
    pub split: usize,
    /// The record, or why there is none.
    pub result: Result<Record, String>,
    /// This method's share of its job's time, even if an earlier run spent it.
    pub seconds: Option<f64>,
}
