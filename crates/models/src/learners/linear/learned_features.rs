//! The features that a weight matrix has learned: its singular vectors.

use ndarray::{Array2, ArrayView2, Axis};

use crate::math::linalg::{product, symmetric_eigen};

/// Singular values below this share of the largest are not resolved by a Gram matrix.
const NEGLIGIBLE: f64 = 1e-6;

/// W = U A, strongest feature first.
#[derive(Debug)]
pub struct LearnedFeatures {
    /// The eigenvalues of D, which sum to 1: each singular value's share of the trace norm.
    pub shares: Vec<f64>,
    /// U: input features by learned features. Each points the way that raises the tasks' margins on
    /// the whole, so that more of it usually means a higher rank.
    pub directions: Array2<f64>,
    /// A = U'W: learned features by tasks.
    pub loadings: Array2<f64>,
}

impl LearnedFeatures {
    /// `weights` are features by tasks. Only the smaller of their two Gram matrices is made.
    pub fn of(weights: ArrayView2<f64>) -> Option<Self> {
        let is_tall = weights.nrows() > weights.ncols();
        let gram = match is_tall {
            true => product(weights.t(), weights),
            false => product(weights, weights.t()),
        };
        let (squares, vectors) = symmetric_eigen(gram.view())?;
        let floor = NEGLIGIBLE.powi(2) * squares.last()?;
        let kept: Vec<usize> = (0..squares.len())
            .rev()
            .filter(|&i| squares[i] > floor)
            .collect();
        let singular = squares.select(Axis(0), &kept).sqrt();

        let mut directions = vectors.select(Axis(1), &kept);
        if is_tall {
            directions = product(weights, directions.view()) / &singular;
        }
        let totals = weights.sum_axis(Axis(1));
        for mut direction in directions.columns_mut() {
            direction *= direction.dot(&totals).signum();
        }
        Some(Self {
            shares: (&singular / singular.sum()).to_vec(),
            loadings: product(directions.t(), weights),
            directions,
        })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn finds_the_singular_vectors_of_tall_and_wide_weights() {
        // 10 (0.6, 0.8, 0)' (1, 0) + 5 (0, 0, 1)' (0, -1)
        let weights = array![[6., 0.], [8., 0.], [0., -5.]];
        let tall = LearnedFeatures::of(weights.view()).unwrap();
        let wide = LearnedFeatures::of(weights.t()).unwrap();
        let close = |a: &Array2<f64>, b: Array2<f64>| (a - b).iter().all(|e| e.abs() < 1e-12);
        assert!(close(
            &tall.directions,
            array![[0.6, 0.], [0.8, 0.], [0., -1.]]
        ));
        assert!(close(&tall.loadings, array![[10., 0.], [0., 5.]]));
        assert!(close(&wide.loadings, array![[6., 8., 0.], [0., 0., 5.]]));
        assert!((tall.shares[0] - 2. / 3.).abs() < 1e-12);
    }

    #[test]
    fn zero_weights_have_no_features() {
        let features = LearnedFeatures::of(Array2::zeros((3, 2)).view()).unwrap();
        assert_eq!(features.directions.dim(), (3, 0));
    }
}
