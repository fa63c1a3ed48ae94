//! What one method leaves behind on one split.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::data::Dataset;
use crate::learners::Notes;
use crate::metrics::{Metric, Prediction};
use crate::optim::FitReport;

/// Keeps the predictions, so that a new metric or plot refits nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// A position among the method's candidates.
    pub chosen: usize,
    /// The mean inner-fold score of each candidate, in their order. Empty without tuning.
    pub inner_scores: Vec<Option<f64>>,
    /// Fits in inner folds that failed or did not converge.
    pub unconverged_inner_fits: usize,
    /// The final fit.
    pub fit: FitReport,
    /// For each target, on the split's test rows.
    pub predictions: Vec<Prediction>,
    pub notes: Notes,
    /// The leading learned features, where the data set has a true subspace to hold them against.
    pub subspace: Option<Array2<f64>>,
}

impl Record {
    /// `rows` are the split's test rows.
    pub fn score(
        &self,
        metric: &Metric,
        data: &Dataset,
        target: usize,
        rows: &[usize],
    ) -> Option<f64> {
        let of_subspace = || metric.score_subspace(data, self.subspace.as_ref()?.view());
        (metric.score(data, target, rows, &self.predictions[target])).or_else(of_subspace)
    }
}
