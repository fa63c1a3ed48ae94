//! Rows along their principal axes.
//!
//! A rotation changes neither the scores nor the sum of squared weights, and it leaves the
//! Hessian nearly diagonal. With more features than rows, only the rows' own span is kept.
//!
//! The duality gap is measured on these rows, so they must lose nothing that could lower the
//! objective. Hence columns of very different sizes are never mixed, and an axis is dropped only if
//! it is rounding noise or the penalty would keep its weight near zero.

use ndarray::{Array1, Array2, ArrayView2, Axis, azip};

use crate::math::linalg::{product, symmetric_eigen, symmetric_product};
use crate::prepare::{Affine, varies};

/// Columns are rotated together only if their ranges are within this ratio, so that the smallest
/// keeps half of its digits.
const WIDEST_BAND: f64 = 1e8;

// These are shares of the largest sum of squares of an axis in the same band.
/// The rotation's own rounding errors are no larger than this.
const ROUNDING: f64 = 1e-28;
/// Columns that were computed from each other leave such an axis, which no penalty, however
/// light, should be left to learn.
const COLLINEAR: f64 = 1e-20;
/// Eigenvalues are much less exact than the rotated rows are.
const NOISE_IN_EIGENVALUES: f64 = 1e-13;

/// An axis whose sum of squares is this share of gamma can lower the objective by about the same share.
const NEGLIGIBLE_FOR_GAMMA: f64 = 1e-14;

/// Rows that are rotated at once, in place.
const BLOCK: usize = 512;

pub struct PrincipalAxes {
    /// Rows by axes, centred.
    pub rows: Array2<f64>,
    /// Features by axes, or `None` if the axes are the features.
    basis: Option<Array2<f64>>,
    centre: Array1<f64>,
}

impl PrincipalAxes {
    /// For fits with these gammas, to rows that weigh at most 1. `None` if the rows overflow.
    pub fn of(mut x: Array2<f64>, weights: Option<Array1<f64>>, gammas: &[f64]) -> Option<Self> {
        let ranges = ranges(x.view());
        let first = x.row(0).to_owned();
        // By way of the first row, so that a large mean costs no digits.
        x -= &first;
        x *= &ranges.mapv(|range| f64::from(range > 0.0));
        // Scores are measured from the centre, so it must be that of the repeated rows.
        let shift = match weights {
            Some(weights) => (&weights / weights.sum()).dot(&x),
            None => x.mean_axis(Axis(0))?,
        };
        x -= &shift;

        let bands = bands(&ranges, WIDEST_BAND);
        let idle = NEGLIGIBLE_FOR_GAMMA * gammas.iter().copied().fold(f64::INFINITY, f64::min);
        let negligible = |largest: f64| idle.clamp(ROUNDING * largest, COLLINEAR * largest);
        let (rows, basis) = if x.nrows() >= x.ncols() {
            let basis = rotate(&mut x, &bands, negligible)?;
            (x, Some(basis))
        } else if bands.len() == 1
            && let Some((rows, basis)) = span(x.view(), negligible)
        {
            (rows, Some(basis))
        } else {
            (x, None)
        };
        Some(Self {
            rows,
            basis,
            centre: first + shift,
        })
    }

    /// The same map, of the features. `weights` are outputs by axes.
    pub fn in_features(&self, weights: ArrayView2<f64>, intercepts: Array1<f64>) -> Affine {
        let weights = match &self.basis {
            Some(basis) => product(basis.view(), weights.t()),
            None => weights.t().to_owned(),
        };
        Affine {
            intercepts: intercepts - weights.t().dot(&self.centre),
            weights,
        }
    }
}

/// That of a constant column is 0.
fn ranges(x: ArrayView2<f64>) -> Array1<f64> {
    let (mut min, mut max) = (x.row(0).to_owned(), x.row(0).to_owned());
    for row in x.rows() {
        azip!((min in &mut min, max in &mut max, &cell in row) {
            (*min, *max) = (min.min(cell), max.max(cell));
        });
    }
    let range = |(min, max)| {
        if varies(min, max) { max - min } else { 0.0 }
    };
    min.into_iter().zip(max).map(range).collect()
}

/// Sets of columns, each ascending, whose ranges are within `ratio` of each other.
fn bands(ranges: &Array1<f64>, ratio: f64) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..ranges.len()).collect();
    order.sort_by(|&a, &b| ranges[b].total_cmp(&ranges[a]));
    let mut bands: Vec<Vec<usize>> = Vec::new();
    for column in order {
        match (bands.last_mut(), ranges[column]) {
            (Some(band), range) if range == 0.0 || range * ratio >= ranges[band[0]] => {
                band.push(column)
            }
            _ => bands.push(vec![column]),
        }
    }
    bands.iter_mut().for_each(|band| band.sort_unstable());
    bands
}

/// Rotates each band within itself, and returns the basis. `negligible` gives the sum of squares at which
/// an axis is dropped, from the largest in its band.
fn rotate(
    x: &mut Array2<f64>,
    bands: &[Vec<usize>],
    negligible: impl Fn(f64) -> f64,
) -> Option<Array2<f64>> {
    let basis = principal_axes(symmetric_product(x.view(), x.view()), bands)?;
    let mut sums_of_squares = Array1::<f64>::zeros(x.ncols());
    for mut block in x.axis_chunks_iter_mut(Axis(0), BLOCK) {
        let rotated = product(block.view(), basis.view());
        sums_of_squares += &rotated.pow2().sum_axis(Axis(0));
        block.assign(&rotated);
    }
    let mut kept = Array1::zeros(x.ncols());
    for band in bands {
        let floor = negligible(
            band.iter()
                .map(|&axis| sums_of_squares[axis])
                .fold(0.0, f64::max),
        );
        (band.iter()).for_each(|&axis| kept[axis] = f64::from(sums_of_squares[axis] > floor));
    }
    *x *= &kept;
    Some(basis)
}

/// The eigenvectors of each band's own block of `gram`, with zeros between the bands.
fn principal_axes(gram: Array2<f64>, bands: &[Vec<usize>]) -> Option<Array2<f64>> {
    if bands.len() <= 1 {
        return Some(symmetric_eigen(gram.view())?.1);
    }
    let mut basis = Array2::zeros(gram.dim());
    for band in bands {
        let block =
            Array2::from_shape_fn((band.len(), band.len()), |(i, j)| gram[(band[i], band[j])]);
        for ((i, j), &cell) in symmetric_eigen(block.view())?.1.indexed_iter() {
            basis[(band[i], band[j])] = cell;
        }
    }
    Some(basis)
}

/// The rows in a basis of their span, and that basis. `None` if they do not give the rows back.
fn span(x: ArrayView2<f64>, negligible: impl Fn(f64) -> f64) -> Option<(Array2<f64>, Array2<f64>)> {
    let (squares, vectors) = symmetric_eigen(product(x, x.t()).view())?;
    let largest = squares.last()?.max(0.0);
    let inverses = squares.mapv(|square| match square > NOISE_IN_EIGENVALUES * largest {
        true => square.sqrt().recip(),
        false => 0.0,
    });
    let basis = product(x.t(), (vectors * inverses).view());
    let rows = product(x, basis.view());
    let blocks = (rows.axis_chunks_iter(Axis(0), BLOCK)).zip(x.axis_chunks_iter(Axis(0), BLOCK));
    let lost =
        blocks.map(|(rows, x)| (product(rows, basis.t()) - x).fold(0.0, |sum, e| sum + e * e));
    (lost.sum::<f64>() <= negligible(largest)).then_some((rows, basis))
}
