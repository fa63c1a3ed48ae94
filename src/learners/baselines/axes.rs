//! Rows along their principal axes.
//!
//! A rotation changes neither the scores nor the sum of squared weights, and it leaves the
//! Hessian nearly diagonal. With more features than rows, only the rows' own span is kept.

use ndarray::{Array1, Array2, ArrayView2, Axis};

use crate::features::Affine;
use crate::optim::linalg::{product, symmetric_eigen};

/// An axis whose spread, squared, is below this share of the largest holds rounding noise, which
/// an unpenalised fit would learn. Eigenvalues are much less exact than the rotated rows are.
const NOISE_IN_ROWS: f64 = 1e-20;
const NOISE_IN_EIGENVALUES: f64 = 1e-13;

/// Rows that are rotated at once, in place.
const BLOCK: usize = 512;

pub struct Axes {
    /// Rows by axes, centred.
    pub rows: Array2<f64>,
    /// Features by axes.
    basis: Array2<f64>,
    centre: Array1<f64>,
}

impl Axes {
    /// `None` if the rows overflow.
    pub fn of(mut x: Array2<f64>) -> Option<Self> {
        let first = x.row(0).to_owned();
        // By way of the first row, so that a constant column becomes exactly zero.
        x -= &first;
        let shift = x.mean_axis(Axis(0))?;
        x -= &shift;
        let (rows, basis) = match x.nrows() < x.ncols() {
            true => span(x)?,
            false => rotate(x)?,
        };
        Some(Self {
            rows,
            basis,
            centre: first + shift,
        })
    }

    /// The same map, of the features. `weights` are outputs by axes.
    pub fn in_features(&self, weights: ArrayView2<f64>, intercepts: Array1<f64>) -> Affine {
        let weights = product(self.basis.view(), weights.t());
        Affine {
            intercepts: intercepts - weights.t().dot(&self.centre),
            weights,
        }
    }
}

fn rotate(mut x: Array2<f64>) -> Option<(Array2<f64>, Array2<f64>)> {
    let (_, basis) = symmetric_eigen(product(x.t(), x.view()).view())?;
    let mut spreads = Array1::<f64>::zeros(x.ncols());
    for mut block in x.axis_chunks_iter_mut(Axis(0), BLOCK) {
        let rotated = product(block.view(), basis.view());
        spreads += &rotated.pow2().sum_axis(Axis(0));
        block.assign(&rotated);
    }
    let floor = NOISE_IN_ROWS * spreads.iter().copied().fold(0.0, f64::max);
    x *= &spreads.mapv(|spread| f64::from(spread > floor));
    Some((x, basis))
}

fn span(x: Array2<f64>) -> Option<(Array2<f64>, Array2<f64>)> {
    let (squares, vectors) = symmetric_eigen(product(x.view(), x.t()).view())?;
    let floor = NOISE_IN_EIGENVALUES * squares.last()?;
    let inverses = squares.mapv(|square| match square > floor {
        true => square.sqrt().recip(),
        false => 0.0,
    });
    let basis = product(x.t(), (vectors * inverses).view());
    Some((product(x.view(), basis.view()), basis))
}
