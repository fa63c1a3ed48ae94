//! Out-of-fold predictions from a learner's own folds.

use ndarray::Array2;

/// A learner that returns these needs no further fit to calibrate its ranges.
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
