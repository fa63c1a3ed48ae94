//! The observed information, and what it leaves unidentified.

use ndarray::{Array1, Array2, ArrayView1};

use crate::learners::linear::newton::Iterate;
use crate::math::Cholesky;
use crate::math::linalg::product;

/// A threshold at which a row's slope is below this counts as infinitely far from the row.
const CERTAIN: f64 = 1e-6;
/// With less of its information left by the others, a parameter is not identified.
const UNIDENTIFIED: f64 = 1e-11;
/// A cosine that rounding may leave between directions at right angles.
const ORTHOGONAL: f64 = 1e-6;

/// The observed information, without the rows that are predicted with certainty. Under separation
/// only those rows hold some direction in place, and so it shows as a loss of rank.
pub struct Information {
    factor: Cholesky,
    /// Unit vectors that span the directions that are not identified.
    null_space: Vec<Array1<f64>>,
}

impl Information {
    /// `derivatives` are those of a likelihood, given the least slope that adds curvature.
    pub fn of(derivatives: impl FnOnce(f64) -> (Iterate, Array2<f64>)) -> Option<Self> {
        let (iterate, hessian) = derivatives(CERTAIN);
        let size = hessian.nrows();
        let factor = Cholesky::of(hessian.view(), UNIDENTIFIED);
        let null_space = (0..size).filter(|&i| !factor.keeps(i)).map(|i| {
            let mut direction = -factor.solve(hessian.row(i));
            direction[i] = 1.0;
            &direction / norm(direction.view())
        });
        iterate.objective.is_finite().then_some(Self {
            null_space: null_space.collect(),
            factor,
        })
    }

    /// Whether the sum of the parameters by `contrast` has an estimate.
    pub fn identifies(&self, contrast: ArrayView1<f64>) -> bool {
        let max = ORTHOGONAL * norm(contrast);
        (self.null_space.iter()).all(|v| v.dot(&contrast).abs() <= max)
    }

    /// With zeros for one parameter of each direction that is not identified.
    pub fn inverse(&self) -> Array2<f64> {
        let half = self.factor.inverse_transpose();
        product(half.view(), half.t())
    }
}

fn norm(vector: ArrayView1<f64>) -> f64 {
    vector.dot(&vector).sqrt()
}
