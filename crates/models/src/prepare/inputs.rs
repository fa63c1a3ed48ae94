//! From rows of the data to what a learner reads: prepared features, or the raw cells.

use ndarray::{Array2, ArrayView2, ArrayViewMut1};

use super::preprocessor::{Preprocessing, Preprocessor};
use crate::data::{Column, Dataset};
use crate::math::Seed;

#[derive(Clone, Debug, PartialEq)]
pub struct Inputs(pub(crate) Option<Preprocessor>);

impl Inputs {
    /// Reads `rows` and no others. `None` if the features overflow.
    pub fn fit(
        data: &Dataset,
        rows: &[usize],
        preprocessing: Option<Preprocessing>,
        seed: Seed,
    ) -> Option<Self> {
        match preprocessing {
            Some(preprocessing) => {
                Preprocessor::fit(data, rows, preprocessing, seed).map(|one| Self(Some(one)))
            }
            None => Some(Self(None)),
        }
    }

    pub fn preprocessor(&self) -> Option<&Preprocessor> {
        self.0.as_ref()
    }

    /// The number of features, for a table of this many columns.
    pub fn width(&self, columns: usize) -> usize {
        self.preprocessor().map_or(columns, Preprocessor::width)
    }

    /// Writes the features of one row of the row-major `x`.
    pub fn fill(&self, x: ArrayView2<f64>, row: usize, out: &mut [f64]) {
        match &self.0 {
            Some(preprocessor) => preprocessor.fill(x, row, out),
            None => ArrayViewMut1::from(out).assign(&x.row(row)),
        }
    }

    /// `rows` by features, row-major.
    pub fn matrix(&self, x: ArrayView2<f64>, rows: &[usize]) -> Array2<f64> {
        match &self.0 {
            Some(preprocessor) => preprocessor.matrix(x, rows),
            None => Array2::from_shape_fn((rows.len(), x.ncols()), |(i, j)| x[(rows[i], j)]),
        }
    }

    /// The features of every row of the row-major `x`.
    pub fn of_all(&self, x: Array2<f64>) -> Array2<f64> {
        match &self.0 {
            Some(preprocessor) => preprocessor.matrix(x.view(), &Vec::from_iter(0..x.nrows())),
            None => x,
        }
    }

    /// Whether a value that was read from a file fits these columns.
    pub fn validate(&self, columns: &[Column]) -> bool {
        self.0.iter().all(|prepared| prepared.validate(columns))
    }
}
