//! What a model says about one target.

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

/// One entry for each row asked about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    /// A position in the target's labels, or the real value.
    pub values: Vec<f64>,
    /// What the rows are ranked by.
    pub scores: Vec<f64>,
    /// Rows by labels, where the learner has them.
    pub probabilities: Option<Array2<f64>>,
}

impl Prediction {
    /// The entries at these positions.
    pub fn select(&self, positions: &[usize]) -> Self {
        let pick = |all: &[f64]| positions.iter().map(|&i| all[i]).collect();
        Self {
            values: pick(&self.values),
            scores: pick(&self.scores),
            probabilities: (self.probabilities.as_ref()).map(|all| all.select(Axis(0), positions)),
        }
    }

    /// Appends the same model's prediction of further rows.
    pub fn append(&mut self, next: Self) {
        self.values.extend(next.values);
        self.scores.extend(next.scores);
        if let (Some(all), Some(more)) = (&mut self.probabilities, next.probabilities) {
            all.append(Axis(0), more.view())
                .expect("one model has one list of labels");
        }
    }
}
