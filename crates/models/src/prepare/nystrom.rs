//! Nyström features: a few numbers for each row whose inner products approximate a kernel.

use std::collections::HashSet;

use ndarray::{Array2, ArrayView1, Axis};

use super::preparation::Rbf;
use crate::math::linalg::symmetric_eigen;

/// Directions of the landmarks' kernel matrix below this share of the largest are rounding noise.
const NOISE: f64 = 1e-12;

/// Maps x to L^(-1/2) V' k(x), where k(x) holds its kernel value with each landmark, and V L V'
/// is the landmarks' own kernel matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct Nystrom {
    /// The kernel is exp(-rate |x - z|^2).
    pub(crate) rate: f64,
    /// Landmarks by scaled columns.
    pub(crate) landmarks: Array2<f64>,
    /// Landmarks by features.
    pub(crate) projection: Array2<f64>,
}

impl Nystrom {
    /// The landmarks are the first distinct rows in `order`, which `fill(row, out)` writes scaled.
    /// `None` if the rows are not finite.
    pub fn fit(
        order: Vec<usize>,
        columns: usize,
        fill: impl Fn(usize, &mut [f64]),
        rbf: Rbf,
    ) -> Option<Self> {
        let mut landmarks = Array2::zeros((0, columns));
        let mut seen = HashSet::new();
        let mut row = vec![0.0; columns];
        for i in order {
            fill(i, &mut row);
            // Adding zero gives -0 the bits of 0.
            let bits: Vec<u64> = row.iter().map(|value| (value + 0.0).to_bits()).collect();
            if seen.insert(bits) {
                landmarks.push_row(ArrayView1::from(&row)).ok()?;
            }
            if seen.len() == rbf.landmarks {
                break;
            }
        }

        let rate = rbf.width / columns.max(1) as f64;
        let gram = Array2::from_shape_fn((seen.len(), seen.len()), |(i, j)| {
            kernel(rate, landmarks.row(i), landmarks.row(j))
        });
        let (values, vectors) = symmetric_eigen(gram.view())?;
        let floor = NOISE * values.last()?;
        let kept: Vec<usize> = (0..values.len())
            .rev()
            .filter(|&i| values[i] > floor)
            .collect();
        let projection = Array2::from_shape_fn((seen.len(), kept.len()), |(landmark, j)| {
            vectors[(landmark, kept[j])] / values[kept[j]].sqrt()
        });
        Some(Self {
            rate,
            landmarks,
            projection,
        })
    }

    pub fn width(&self) -> usize {
        self.projection.ncols()
    }

    pub fn fill(&self, scaled: &[f64], out: &mut [f64]) {
        out.fill(0.0);
        let projection = self.projection.as_slice().expect("the layout is standard");
        let rows = projection.chunks_exact(out.len());
        for (landmark, weights) in self.landmarks.axis_iter(Axis(0)).zip(rows) {
            let similarity = kernel(self.rate, scaled.into(), landmark);
            for (feature, weight) in out.iter_mut().zip(weights) {
                *feature += similarity * weight;
            }
        }
    }

    pub fn is_sound(&self, columns: usize) -> bool {
        self.landmarks.dim() == (self.projection.nrows(), columns) && !self.projection.is_empty()
    }
}

fn kernel(rate: f64, a: ArrayView1<f64>, b: ArrayView1<f64>) -> f64 {
    let distance: f64 = a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum();
    (-rate * distance).exp()
}
