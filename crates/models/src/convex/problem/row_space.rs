//! With more features than rows, the same problem in as many dimensions as there are rows.
//!
//! The Frobenius and trace norms do not change under rotation, so their optima lie in the span
//! of the rows. That does not hold for the sum of row norms.

use ndarray::{Array2, s};

use super::options::Penalty;
use super::tasks::Tasks;
use crate::math::Panel;
use crate::math::linalg::{product, symmetric_eigen};

/// Past this many rows, their eigendecomposition costs more than Hessian-free steps.
const MAX_ROWS: usize = 1000;

pub struct RowSpace {
    /// The tasks in an orthonormal basis of the span.
    pub tasks: Tasks,
    rows: Array2<f64>,
    /// Rows by dimensions: each basis vector as a combination of the rows.
    combinations: Array2<f64>,
}

impl RowSpace {
    /// `None` where it would not help.
    pub fn of(tasks: &Tasks, penalty: Penalty) -> Option<Self> {
        let count = tasks.distinct_rows();
        if penalty == Penalty::RowSum || count > MAX_ROWS || 5 * count >= 4 * tasks.features {
            return None;
        }
        let rows = tasks.matrix();
        let (squares, vectors) = symmetric_eigen(product(rows.view(), rows.t()).view())?;
        let noise = squares.last()? * 1e-13;
        let first = squares.iter().position(|&square| square > noise)?;
        let (lengths, vectors) = (
            squares.slice(s![first..]).sqrt(),
            vectors.slice(s![.., first..]),
        );
        let tasks = tasks.with_features((&vectors * &lengths).view());
        Some(Self {
            tasks,
            rows,
            combinations: &vectors / &lengths,
        })
    }

    /// A model on the span's basis, as one on the features.
    pub fn in_features(&self, model: &Panel) -> Panel {
        let (dimensions, features) = (self.tasks.features, self.rows.ncols());
        let of_rows = product(self.combinations.view(), model.to_array(dimensions).view());
        let weights = product(self.rows.t(), of_rows.view());
        let size = features + model.rows() - dimensions;
        Panel::from_fn(size, model.columns(), |at, task| match at < features {
            true => weights[(at, task)],
            false => model[(dimensions, task)],
        })
    }
}
