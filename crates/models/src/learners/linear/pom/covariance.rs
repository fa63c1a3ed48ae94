//! The observed information, and the sandwich estimator for clustered or weighted rows.

use ndarray::{Array1, Array2, ArrayView1, ArrayViewMut1};

use super::likelihood::{BLOCK, Likelihood};
use crate::control::cancel::checkpoint;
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
    pub fn at(likelihood: &Likelihood, at: &Array1<f64>) -> Option<Self> {
        let (iterate, hessian) = likelihood.derivatives(at.clone(), CERTAIN);
        let factor = Cholesky::of(hessian.view(), UNIDENTIFIED);
        let null_space = (0..at.len()).filter(|&i| !factor.keeps(i)).map(|i| {
            let mut direction = -factor.solve(hessian.row(i));
            direction[i] = 1.0;
            &direction / norm(direction.view())
        });
        iterate.objective.is_finite().then_some(Self {
            null_space: null_space.collect(),
            factor,
        })
    }

    /// The inverse information times `contrast`: how the scores move that sum of the parameters.
    /// `None` if the sum has no estimate.
    pub fn influence(&self, contrast: ArrayView1<f64>) -> Option<Array1<f64>> {
        checkpoint();
        let max = ORTHOGONAL * norm(contrast);
        let is_known = self
            .null_space
            .iter()
            .all(|v| v.dot(&contrast).abs() <= max);
        is_known.then(|| self.factor.solve(contrast))
    }
}

fn norm(vector: ArrayView1<f64>) -> f64 {
    vector.dot(&vector).sqrt()
}

/// The rows, in sets that are independent of each other.
pub struct Clusters(Vec<(usize, usize)>);

impl Clusters {
    pub fn new(cluster_of_row: impl Iterator<Item = usize>) -> Self {
        let mut pairs = Vec::from_iter(cluster_of_row.zip(0..));
        pairs.sort_unstable();
        Self(pairs)
    }

    fn each(&self) -> impl Iterator<Item = &[(usize, usize)]> {
        self.0.chunk_by(|a, b| a.0 == b.0)
    }

    pub fn count(&self) -> usize {
        self.each().count()
    }

    /// The middle of the sandwich: the squares of the clusters' summed scores, times G / (G - 1).
    pub fn meat(&self, size: usize, add_score: impl Fn(usize, ArrayViewMut1<f64>)) -> Array2<f64> {
        let (mut meat, mut clusters) = (Array2::zeros((size, size)), self.each().peekable());
        while clusters.peek().is_some() {
            checkpoint();
            let mut scores = Array2::zeros((BLOCK, size));
            for (mut sum, unit) in scores.rows_mut().into_iter().zip(&mut clusters) {
                (unit.iter()).for_each(|&(_, row)| add_score(row, sum.view_mut()));
            }
            meat += &product(scores.t(), scores.view());
        }
        let count = self.count() as f64;
        meat * (count / (count - 1.0))
    }
}
