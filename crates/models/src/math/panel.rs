//! A matrix whose rows are padded with zeros to whole vectors.

use std::ops::{Index, IndexMut};

use ndarray::{Array2, ArrayView2};

use super::simd::{LANES, Quad, flat, flat_mut};

#[derive(Clone, Debug, Default)]
pub struct Panel {
    rows: usize,
    columns: usize,
    pub quads: Vec<Quad>,
}

impl Panel {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self {
            rows,
            columns,
            quads: vec![Quad::ZERO; rows * columns.div_ceil(LANES)],
        }
    }

    pub fn from_fn(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> f64) -> Self {
        let mut panel = Self::zeros(rows, columns);
        for row in 0..rows {
            for column in 0..columns {
                panel[(row, column)] = cell(row, column);
            }
        }
        panel
    }

    /// The first `rows` rows.
    pub fn to_array(&self, rows: usize) -> Array2<f64> {
        Array2::from_shape_fn((rows, self.columns), |at| self[at])
    }

    pub fn set_top(&mut self, rows: ArrayView2<f64>) {
        for (at, row) in rows.outer_iter().enumerate() {
            row.assign_to(&mut flat_mut(self.row_mut(at))[..row.len()]);
        }
    }

    pub fn clear(&mut self) {
        self.quads.fill(Quad::ZERO);
    }

    /// Copies the cells that both shapes hold, transposed.
    pub fn transpose_into(&self, out: &mut Self) {
        let (stride, columns) = (out.stride() * LANES, self.columns.min(out.rows));
        for row in 0..self.rows.min(out.columns) {
            let out_rows = flat_mut(&mut out.quads).chunks_exact_mut(stride);
            for (out_row, &cell) in out_rows.zip(&flat(self.row(row))[..columns]) {
                out_row[row] = cell;
            }
        }
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The length of a row, in quads.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.columns.div_ceil(LANES)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Quad] {
        &self.quads[row * self.stride()..][..self.stride()]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [Quad] {
        let stride = self.stride();
        &mut self.quads[row * stride..][..stride]
    }

    /// The first `rows` rows, end to end.
    #[inline(always)]
    pub fn top(&self, rows: usize) -> &[Quad] {
        &self.quads[..rows * self.stride()]
    }

    #[inline(always)]
    pub fn top_mut(&mut self, rows: usize) -> &mut [Quad] {
        let stride = self.stride();
        &mut self.quads[..rows * stride]
    }
}

impl Index<(usize, usize)> for Panel {
    type Output = f64;

    #[inline(always)]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &flat(&self.quads)[row * self.stride() * LANES + column]
    }
}

impl IndexMut<(usize, usize)> for Panel {
    #[inline(always)]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        let stride = self.stride();
        &mut flat_mut(&mut self.quads)[row * stride * LANES + column]
    }
}
