//! What a model says about one target.

use ndarray::Array2;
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
