//! What a learner's own folds say of the rows that each left out.

use ndarray::Array2;

/// A learner that has these hands them over, and its ranges then cost no further fit.
#[derive(Clone, Debug, PartialEq)]
pub struct OutOfFold {
    /// Some of the training rows, each once, in any order.
    pub rows: Vec<usize>,
    /// For each target, those rows by its labels' probabilities, or by its one real value.
    pub means: Vec<Array2<f64>>,
}

impl OutOfFold {
    /// This many rows fix a coverage of 90% to within one point, at 95% confidence.
    pub const ENOUGH: usize = 4_000;
}
