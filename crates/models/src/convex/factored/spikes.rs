//! The few directions in which many columns move together, as in the spiked covariance model
//! (Johnstone, 2001). A preconditioner without them would take many times the steps.

use ndarray::{Array2, ArrayView2, Axis, NewAxis, s};

use crate::convex::problem::Tasks;
use crate::math::linalg::{product, symmetric_eigen};
use crate::math::simd::{LANES, flat};
use crate::math::{Random, subspace_iteration};

const MAX_SPIKES: usize = 32;
/// A direction counts if its variance is this many times that of the rest.
const MIN_VARIANCE_RATIO: f64 = 10.0;
/// Of subspace iteration. The eigenvalue gap is large, so few are needed.
const ITERATIONS: usize = 2;

/// The columns' correlations are roughly `floor` times the identity, plus the spikes' excess.
pub struct Spikes {
    /// Features by spikes, orthonormal.
    pub directions: Array2<f64>,
    /// A column.
    pub variances: Array2<f64>,
    /// The variance in every other direction.
    pub floor: f64,
}

impl Spikes {
    /// `mean_squares` has each feature's mean square.
    pub fn of(tasks: &Tasks, mean_squares: &[f64]) -> Self {
        Self::find(tasks, mean_squares).unwrap_or_else(|| Self {
            directions: Array2::zeros((tasks.features, 0)),
            variances: Array2::zeros((0, 1)),
            floor: 1.0,
        })
    }

    fn find(tasks: &Tasks, mean_squares: &[f64]) -> Option<Self> {
        let (features, rows) = (tasks.features, tasks.distinct_rows() as f64);
        let scale = |at: usize| {
            if mean_squares[at] > 0.0 {
                (rows * mean_squares[at]).sqrt().recip()
            } else {
                0.0
            }
        };
        let scales = Array2::from_shape_fn((features, 1), |(at, _)| scale(at));
        let correlated = |basis: &Array2<f64>| {
            let (scaled, mut sums) = (basis * &scales, Array2::zeros(basis.dim()));
            for chunk in tasks.chunks() {
                let shape = (features, LANES * chunk.length());
                let columns =
                    ArrayView2::from_shape(shape, flat(chunk.design())).expect("it has them all");
                sums += &product(columns, product(columns.t(), scaled.view()).view());
            }
            sums * &scales
        };
        let mut random = Random::new(0);
        let start = Array2::from_shape_simple_fn((features, MAX_SPIKES), || random.normal());
        let basis = subspace_iteration(start, ITERATIONS, correlated);
        let spanned =
            Vec::from_iter((0..MAX_SPIKES).filter(|&at| basis.column(at).pow2().sum() > 0.5));
        let basis = (!spanned.is_empty()).then(|| basis.select(Axis(1), &spanned))?;
        let (values, axes) = symmetric_eigen(product(basis.t(), correlated(&basis).view()).view())?;
        let varied = scales.iter().filter(|&&scale| scale > 0.0).count() as f64;
        let rest =
            |spikes: &[f64]| (varied - spikes.iter().sum::<f64>()) / (varied - spikes.len() as f64);
        let all = values.to_vec();
        let first = all
            .iter()
            .position(|&value| value > MIN_VARIANCE_RATIO * rest(&all))?;
        Some(Self {
            directions: product(basis.view(), axes.slice(s![.., first..])),
            variances: values.slice(s![first.., NewAxis]).to_owned(),
            floor: Some(rest(&all[first..]))
                .filter(|floor| floor.is_finite())?
                .max(f64::EPSILON.sqrt()),
        })
    }
}
