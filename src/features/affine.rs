//! The linear map that turns prepared rows into margins.

use ndarray::{Array1, Array2, ArrayView2};
use serde::{Deserialize, Serialize};

/// Rows that share one pass over the weights; their sums stay in registers.
const LANES: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Affine {
    /// Features by outputs.
    pub weights: Array2<f64>,
    pub intercepts: Array1<f64>,
}

impl Affine {
    pub fn outputs(&self) -> usize {
        self.weights.ncols()
    }

    /// Outputs by rows.
    ///
    /// A library's matrix product rounds differently at the edges of its tiles. This one adds
    /// each row's terms in the order of the features, so a row's result is the same, to the bit,
    /// in any batch and on any processor.
    pub fn apply(&self, x: ArrayView2<f64>) -> Array2<f64> {
        let (rows, outputs) = (x.nrows(), self.outputs());
        let weights = self.weights.as_standard_layout();
        let weights = weights.as_slice().expect("the layout is standard");
        let mut margins = vec![0.0; outputs * rows];
        let mut tile = vec![[0.0; LANES]; x.ncols()];
        for start in (0..rows).step_by(LANES) {
            let lanes = LANES.min(rows - start);
            for lane in 0..lanes {
                for (feature, &value) in tile.iter_mut().zip(x.row(start + lane)) {
                    feature[lane] = value;
                }
            }
            for (output, &intercept) in self.intercepts.iter().enumerate() {
                let mut sums = [intercept; LANES];
                for (feature, weights) in tile.iter().zip(weights.chunks_exact(outputs)) {
                    for (sum, value) in sums.iter_mut().zip(feature) {
                        *sum += weights[output] * value;
                    }
                }
                margins[output * rows + start..][..lanes].copy_from_slice(&sums[..lanes]);
            }
        }
        Array2::from_shape_vec((outputs, rows), margins).expect("it was made in this shape")
    }

    /// For each row, the one output that `outputs` names.
    pub fn apply_own(&self, x: ArrayView2<f64>, outputs: &[usize]) -> Vec<f64> {
        let margin = |(row, &output): (usize, &usize)| {
            let terms = x.row(row).into_iter().zip(self.weights.column(output));
            terms.fold(self.intercepts[output], |sum, (value, w)| sum + w * value)
        };
        outputs.iter().enumerate().map(margin).collect()
    }

    pub fn is_sound(&self, width: usize) -> bool {
        self.weights.dim() == (width, self.intercepts.len())
            && (self.weights.iter().chain(&self.intercepts)).all(|value| value.is_finite())
    }
}
