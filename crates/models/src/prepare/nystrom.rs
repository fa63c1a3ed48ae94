//! Nyström features: a few numbers for each row whose inner products approximate a kernel.

use ndarray::{Array2, ArrayView1, Axis};

use super::landmarks::landmarks;
use crate::math::linalg::symmetric_eigen;

/// Directions of the landmarks' kernel matrix below this share of the largest are rounding noise.
const NOISE: f64 = 1e-12;

/// Beyond so many standard deviations, one cell would leave its row near no landmark.
const REACH: f64 = 4.0;

/// The kernel exp(-width |x - z|^2 / d).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rbf {
    pub landmarks: usize,
    pub width: f64,
}

/// Maps x to L^(-1/2) V' k(x), where k(x) holds its kernel value with each landmark, and V L V'
/// is the landmarks' own kernel matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct Nystrom {
    /// The kernel is exp(-rate |x - z|^2).
    pub(crate) rate: f64,
    /// Standardised columns are held within this distance of 0.
    pub(crate) reach: Option<f64>,
    /// Landmarks by scaled columns.
    pub(crate) landmarks: Array2<f64>,
    /// Landmarks by features.
    pub(crate) projection: Array2<f64>,
}

impl Nystrom {
    /// `rows` are scaled, and in a random order. `None` if they are not finite.
    pub fn fit(mut rows: Array2<f64>, is_standardised: bool, rbf: Rbf) -> Option<Self> {
        let reach = is_standardised.then_some(REACH);
        rows.mapv_inplace(|cell| bounded(cell, reach));
        let landmarks = landmarks(rows.view(), rbf.landmarks);
        let (count, columns) = landmarks.dim();

        let rate = rbf.width / columns.max(1) as f64;
        let gram = Array2::from_shape_fn((count, count), |(i, j)| {
            kernel(rate, landmarks.row(i), landmarks.row(j))
        });
        let (values, vectors) = symmetric_eigen(gram.view())?;
        let floor = NOISE * values.last()?;
        let kept: Vec<usize> = (0..values.len())
            .rev()
            .filter(|&i| values[i] > floor)
            .collect();
        let projection = Array2::from_shape_fn((count, kept.len()), |(landmark, j)| {
            vectors[(landmark, kept[j])] / values[kept[j]].sqrt()
        });
        Some(Self {
            rate,
            reach,
            landmarks,
            projection,
        })
    }

    pub fn width(&self) -> usize {
        self.projection.ncols()
    }

    pub fn fill(&self, scaled: &mut [f64], out: &mut [f64]) {
        (scaled.iter_mut()).for_each(|cell| *cell = bounded(*cell, self.reach));
        out.fill(0.0);
        let projection = self.projection.as_slice().expect("the layout is standard");
        let rows = projection.chunks_exact(out.len());
        for (landmark, weights) in self.landmarks.axis_iter(Axis(0)).zip(rows) {
            let similarity = kernel(self.rate, (&*scaled).into(), landmark);
            for (feature, weight) in out.iter_mut().zip(weights) {
                *feature += similarity * weight;
            }
        }
    }

    pub fn validate(&self, columns: usize) -> bool {
        self.landmarks.dim() == (self.projection.nrows(), columns) && !self.projection.is_empty()
    }
}

fn bounded(cell: f64, reach: Option<f64>) -> f64 {
    reach.map_or(cell, |reach| cell.min(reach).max(-reach))
}

fn kernel(rate: f64, a: ArrayView1<f64>, b: ArrayView1<f64>) -> f64 {
    let distance: f64 = a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum();
    (-rate * distance).exp()
}
