//! A Cholesky factor that passes over each column which those before it determine.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, s};

use crate::control::cancel::checkpoint;

pub struct Cholesky {
    /// A column that was passed over has a row and a column of zeros.
    lower: Array2<f64>,
}

impl Cholesky {
    /// Of a symmetric matrix. A column is passed over unless more than `min` of its diagonal
    /// entry is left by those before it.
    pub fn of(matrix: ArrayView2<f64>, min: f64) -> Self {
        let mut lower = Array2::zeros(matrix.dim());
        for (i, column) in matrix.rows().into_iter().enumerate() {
            checkpoint();
            let row = forward(lower.view(), column.slice(s![..i]));
            let left = column[i] - row.dot(&row);
            if left > min * column[i].abs() && left.is_normal() {
                lower.slice_mut(s![i, ..i]).assign(&row);
                lower[(i, i)] = left.sqrt();
            }
        }
        Self { lower }
    }

    pub fn keeps(&self, column: usize) -> bool {
        self.lower[(column, column)] > 0.0
    }

    pub fn rank(&self) -> usize {
        (0..self.lower.nrows()).filter(|&i| self.keeps(i)).count()
    }

    /// L^-T, with zeros for the columns that were passed over.
    pub fn inverse_transpose(&self) -> Array2<f64> {
        let mut inverse = Array2::eye(self.lower.nrows());
        for mut row in inverse.rows_mut() {
            row.assign(&forward(self.lower.view(), row.view()));
        }
        inverse
    }

    /// The solution within the columns that were kept, with zeros for the others.
    pub fn solve(&self, right: ArrayView1<f64>) -> Array1<f64> {
        let mut x = forward(self.lower.view(), right);
        for i in (0..x.len()).rev().filter(|&i| self.keeps(i)) {
            let value = x[i] / self.lower[(i, i)];
            x[i] = value;
            (x.slice_mut(s![..i])).scaled_add(-value, &self.lower.slice(s![i, ..i]));
        }
        x
    }
}

/// Solves by as many leading rows of `lower` as `right` has entries.
fn forward(lower: ArrayView2<f64>, right: ArrayView1<f64>) -> Array1<f64> {
    let mut x = Array1::zeros(right.len());
    for i in (0..right.len()).filter(|&i| lower[(i, i)] > 0.0) {
        x[i] = (right[i] - lower.slice(s![i, ..i]).dot(&x.slice(s![..i]))) / lower[(i, i)];
    }
    x
}
