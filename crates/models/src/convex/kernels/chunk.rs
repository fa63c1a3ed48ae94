//! A few rows, laid out for the kernels.

use crate::math::Lanes;
use crate::math::simd::{LANES, Quad, flat, flat_mut};
use crate::math::{Panel, vector};

/// Enough rows to amortise a kernel's set-up, and few enough to stay in cache between kernels.
pub const CHUNK_ROWS: usize = 256;
pub const CHUNK_QUADS: usize = CHUNK_ROWS / LANES;

/// Up to [`CHUNK_ROWS`] rows, column by column: the features, a column of ones, the weights and
/// the targets. Padding rows have no weight.
#[derive(Clone, Debug)]
pub struct Chunk {
    columns: Panel,
    equally_weighted: usize,
}

impl Chunk {
    /// `row` writes a row's features, and returns its weight and its target.
    pub fn new(
        features: usize,
        rows: usize,
        mut row: impl FnMut(usize, &mut [f64]) -> [f64; 2],
    ) -> Self {
        let width = features + 3;
        let mut columns = Panel::zeros(width, rows);
        let length = columns.stride();
        let mut four = vec![0.0; LANES * width];
        for quad in 0..length {
            for (at, cells) in (quad * LANES..).zip(four.chunks_exact_mut(width)) {
                if at < rows {
                    [cells[features + 1], cells[features + 2]] = row(at, &mut cells[..features]);
                    cells[features] = 1.0;
                } else {
                    cells.fill(0.0);
                }
            }
            let [a, b, c, d] = [0, 1, 2, 3].map(|lane| &four[lane * width..][..width]);
            for at in 0..width {
                columns.quads[at * length + quad] = Lanes([a[at], b[at], c[at], d[at]]);
            }
        }
        let weights = flat(columns.row(features + 1));
        let equal = weights.iter().take_while(|&&weight| weight == weights[0]);
        Self {
            equally_weighted: equal.count() / LANES,
            columns,
        }
    }

    pub fn rows(&self) -> usize {
        self.columns.columns()
    }

    /// The length of a column, in quads.
    pub fn length(&self) -> usize {
        self.columns.stride()
    }

    /// The features and the ones, end to end.
    pub fn design(&self) -> &[Quad] {
        self.columns.top(self.columns.rows() - 2)
    }

    pub fn column(&self, index: usize) -> &[Quad] {
        vector(self.design(), self.length(), index)
    }

    pub fn weights(&self) -> &[Quad] {
        self.columns.row(self.columns.rows() - 2)
    }

    /// How many quads at the start hold only rows of the first row's weight.
    pub fn equally_weighted(&self) -> usize {
        self.equally_weighted
    }

    pub fn scale_weights(&mut self, factor: f64) {
        let weights = flat_mut(self.columns.row_mut(self.columns.rows() - 2));
        weights.iter_mut().for_each(|weight| *weight *= factor);
    }

    /// What the signed margin should be under the squared loss: |y|.
    pub fn targets(&self) -> &[Quad] {
        self.columns.row(self.columns.rows() - 1)
    }
}
