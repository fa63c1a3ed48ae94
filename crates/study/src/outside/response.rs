//! All that an outside fit returns: its predictions of the test rows.

use std::collections::BTreeMap;

use rankbench_models::contract::{ModelShape, Predictor, RowBatch};
use rankbench_models::decide::RawPrediction;
use rankbench_models::metrics::Prediction;

#[derive(Debug, PartialEq)]
pub struct FitResponse {
    /// Where each row of the data set stands in `predictions`.
    positions: BTreeMap<usize, usize>,
    /// One for each target.
    predictions: Vec<Prediction>,
}

impl FitResponse {
    pub fn new(rows: &[usize], predictions: Vec<Prediction>) -> Self {
        Self {
            positions: rows.iter().copied().zip(0..).collect(),
            predictions,
        }
    }
}

impl Predictor for FitResponse {
    fn predict(&self, batch: RowBatch) -> Vec<RawPrediction<'_>> {
        let positions: Vec<usize> = batch.rows.iter().map(|row| self.positions[row]).collect();
        let predictions = self.predictions.iter();
        predictions
            .map(|all| RawPrediction::Chosen(all.select(&positions)))
            .collect()
    }

    /// It knows nothing of new rows, so it is no model.
    fn validate(&self, _: ModelShape) -> bool {
        false
    }
}
