//! Thresholds that cut one score into ranks.

use ndarray::Array2;

use super::decomposition::Decomposition;
use super::ranks::Ranks;
use super::voting::CodeMatrix;
use crate::math::sigmoid_in_place;

#[derive(Clone, Debug, PartialEq)]
pub struct Cuts {
    pub ranks: Ranks,
    /// One between each two present ranks.
    pub thresholds: Vec<f64>,
    /// Whether the score less a threshold is the log-odds of a rank above it. The rank that the
    /// cuts give is then the median.
    pub log_odds: bool,
}

impl Cuts {
    pub fn rank(&self, score: f64) -> usize {
        let passed = self.thresholds.iter().filter(|&&cut| score > cut).count();
        self.ranks.present[passed]
    }

    /// Rows by labels.
    pub fn probabilities(&self, scores: &[f64]) -> Option<Array2<f64>> {
        self.log_odds.then(|| {
            let shape = (self.thresholds.len(), scores.len());
            let mut above = Array2::from_shape_fn(shape, |(t, i)| scores[i] - self.thresholds[t]);
            sigmoid_in_place(above.as_slice_mut().expect("it is whole"));
            CodeMatrix::new(Decomposition::Threshold, self.ranks.clone()).probabilities(&above)
        })
    }

    pub fn validate(&self, labels: usize) -> bool {
        self.ranks.validate(labels) && self.thresholds.len() + 1 == self.ranks.present.len()
    }
}
