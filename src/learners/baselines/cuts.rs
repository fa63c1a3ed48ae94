//! Thresholds that cut one score into ranks.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::metrics::Prediction;
use crate::optim::sigmoid_in_place;
use crate::ordinal::{Ballot, Decomposition, Ranks};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cuts {
    pub ranks: Ranks,
    /// One between each two present ranks.
    pub thresholds: Vec<f64>,
    /// Whether the score less a threshold is the log-odds of a rank above it. The rank that the
    /// cuts give is then the median.
    pub log_odds: bool,
}

impl Cuts {
    pub fn predict(&self, scores: Vec<f64>, with_probabilities: bool) -> Prediction {
        let rank = |&score: &f64| {
            let passed = self.thresholds.iter().filter(|&&cut| score > cut).count();
            self.ranks.present[passed] as f64
        };
        let probabilities = (self.log_odds && with_probabilities).then(|| {
            let shape = (self.thresholds.len(), scores.len());
            let mut above = Array2::from_shape_fn(shape, |(t, i)| scores[i] - self.thresholds[t]);
            sigmoid_in_place(above.as_slice_mut().expect("it is whole"));
            Ballot::new(Decomposition::Threshold, self.ranks.clone()).probabilities(&above)
        });
        Prediction {
            values: scores.iter().map(rank).collect(),
            scores,
            probabilities,
        }
    }

    pub fn is_sound(&self, labels: usize) -> bool {
        self.ranks.is_sound(labels) && self.thresholds.len() + 1 == self.ranks.present.len()
    }
}
