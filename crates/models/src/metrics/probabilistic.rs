//! Proper scoring rules.

use ndarray::ArrayView2;

use super::sample::ScoredRows;

/// Keeps one confident mistake from making the log loss infinite.
const LEAST_PROBABILITY: f64 = f64::EPSILON;

/// Not divided by the number of thresholds, so a forecast that is certain scores its MAE.
pub fn rps(sample: &ScoredRows, probabilities: ArrayView2<f64>) -> f64 {
    sample.mean_over(probabilities, |truth, row| {
        let (mut below, mut score) = (0.0, 0.0);
        for rank in 0..row.len() - 1 {
            below += row[rank];
            score += (below - f64::from(truth <= rank)).powi(2);
        }
        score
    })
}

pub fn log_loss(sample: &ScoredRows, probabilities: ArrayView2<f64>) -> f64 {
    sample.mean_over(probabilities, |truth, row| {
        -row[truth].clamp(LEAST_PROBABILITY, 1.0).ln()
    })
}
