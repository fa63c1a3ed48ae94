//! The linear map that turns prepared rows into margins.

use ndarray::{Array1, Array2, ArrayView2};

use crate::math;

#[derive(Clone, Debug, PartialEq)]
pub struct Affine {
    /// Features by outputs.
    pub weights: Array2<f64>,
    pub intercepts: Array1<f64>,
}

impl Affine {
    pub fn outputs(&self) -> usize {
        self.weights.ncols()
    }

    /// Outputs by rows. A row's result is the same, to the bit, in any batch.
    pub fn apply(&self, x: ArrayView2<f64>) -> Array2<f64> {
        math::margins(x, self.weights.view(), self.intercepts.view())
    }

    /// For each row, the one output that `outputs` names.
    pub fn apply_own(&self, x: ArrayView2<f64>, outputs: &[usize]) -> Vec<f64> {
        let margin = |(row, &output): (usize, &usize)| {
            let terms = x.row(row).into_iter().zip(self.weights.column(output));
            terms.fold(self.intercepts[output], |sum, (value, w)| sum + w * value)
        };
        outputs.iter().enumerate().map(margin).collect()
    }

    pub fn validate(&self, width: usize) -> bool {
        self.weights.dim() == (width, self.intercepts.len())
            && (self.weights.iter().chain(&self.intercepts)).all(|value| value.is_finite())
    }
}
