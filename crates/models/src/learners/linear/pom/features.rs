//! Rows by features. Those of a column with many categories are sparse, so that a row costs the
//! same however many there are.

use ndarray::{Array1, Array2, ArrayView2, Axis, aview1, s};

use super::design::Design;
use crate::control::cancel::checkpoint;
use crate::math::linalg::{product, symmetric_product};
use crate::prepare::varies;

/// Rows that enter a product of matrices at once.
pub const BLOCK: usize = 512;

pub struct Features {
    width: usize,
    dense: Array2<f64>,
    /// The feature that each column of `dense` is, ascending. The free features are all there.
    dense_features: Vec<usize>,
    /// Each row's other features that are not 0, and where they start.
    sparse: Vec<(usize, f64)>,
    starts: Vec<usize>,
}

impl Features {
    /// Of `rows` of `cells`, with the columns in `fixed` set to those cells.
    pub fn new(
        design: &Design,
        cells: ArrayView2<f64>,
        rows: &[usize],
        fixed: &[(usize, f64)],
    ) -> Self {
        let mut dense_features = vec![0];
        for (product, span) in design.spans() {
            dense_features.extend(span.filter(|_| !design.is_sparse(product)));
        }
        dense_features.sort_unstable();
        let mut columns = vec![None; design.width()];
        (dense_features.iter().zip(0..)).for_each(|(&feature, at)| columns[feature] = Some(at));
        let mut dense = Array2::zeros((rows.len(), dense_features.len()));
        let (mut sparse, mut starts) = (Vec::new(), vec![0]);
        design.for_each_row(cells, rows, fixed, |row, entries| {
            let out = dense.row_mut(row).into_slice().expect("a row is whole");
            for &(feature, value) in entries {
                match columns[feature] {
                    Some(at) => out[at] = value,
                    None => sparse.push((feature, value)),
                }
            }
            starts.push(sparse.len());
        });
        Self {
            width: design.width(),
            dense,
            dense_features,
            sparse,
            starts,
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn rows(&self) -> usize {
        self.dense.nrows()
    }

    /// A centre and a factor for each feature, which bring it to a range of 1 around its median. A
    /// sparse one keeps its zeros, and a constant one gets the factor 0.
    pub fn scaling(&self) -> (Array1<f64>, Array1<f64>) {
        /// The median only keeps the features well conditioned, so a sample's will do.
        const SAMPLE: usize = 1000;
        let (mut low, mut high) = (self.dense.row(0).to_vec(), self.dense.row(0).to_vec());
        for row in 0..self.rows() {
            for ((low, high), &cell) in low.iter_mut().zip(&mut high).zip(self.dense_row(row)) {
                (*low, *high) = (low.min(cell), high.max(cell));
            }
        }
        let (mut centres, mut ranges) = (Array1::zeros(self.width), Array1::zeros(self.width));
        let sample = (self.dense).slice(s![..;self.rows().div_ceil(SAMPLE), ..]);
        for (at, &feature) in self.dense_features.iter().enumerate().skip(1) {
            let mut cells = sample.column(at).to_vec();
            centres[feature] =
                *(cells.select_nth_unstable_by(sample.nrows() / 2, f64::total_cmp)).1;
            ranges[feature] = f64::from(varies(low[at], high[at])) * (high[at] - low[at]);
        }
        for &(feature, value) in &self.sparse {
            ranges[feature] = value.abs().max(ranges[feature]);
        }
        ranges[0] = 1.0;
        let factor = |range: f64| Some(range.recip()).filter(|one| one.is_normal());
        (centres, ranges.mapv(|range| factor(range).unwrap_or(0.0)))
    }

    /// Takes each feature less its centre, times its factor. Returns whether all are finite.
    pub fn scale(&mut self, centres: &Array1<f64>, factors: &Array1<f64>) -> bool {
        let own_factors = factors.select(Axis(0), &self.dense_features);
        let shifts = centres.select(Axis(0), &self.dense_features) * &own_factors;
        for mut row in self.dense.rows_mut() {
            row *= &own_factors;
            row -= &shifts;
        }
        (self.sparse.iter_mut()).for_each(|(feature, value)| *value *= factors[*feature]);
        let sparse = self.sparse.iter().map(|entry| &entry.1);
        self.dense.iter().chain(sparse).all(|cell| cell.is_finite())
    }

    /// It starts with the 1 and the free features.
    #[inline]
    pub fn dense_row(&self, row: usize) -> &[f64] {
        let width = self.dense_features.len();
        &self.dense.as_slice().expect("it is whole")[row * width..][..width]
    }

    #[inline]
    fn sparse_row(&self, row: usize) -> &[(usize, f64)] {
        &self.sparse[self.starts[row]..self.starts[row + 1]]
    }

    /// A row's features and their values, without the first `skipped`, which must be dense.
    #[inline]
    pub fn entries(&self, row: usize, skipped: usize) -> impl Iterator<Item = (usize, f64)> {
        let dense = self.dense_features[skipped..].iter().copied();
        let dense = dense.zip(self.dense_row(row)[skipped..].iter().copied());
        dense.chain(self.sparse_row(row).iter().copied())
    }

    /// The sum of those entries, each times its feature's slope.
    #[inline]
    pub fn dot(&self, row: usize, skipped: usize, slopes: &[f64]) -> f64 {
        match self.dense_features.len() == self.width {
            true => {
                aview1(&self.dense_row(row)[skipped..]).dot(&aview1(&slopes[skipped..self.width]))
            }
            false => (self
                .entries(row, skipped)
                .map(|(at, value)| value * slopes[at]))
            .sum(),
        }
    }

    /// Adds those entries, times `factor`, to their features' places in `out`.
    #[inline]
    pub fn add_to(&self, row: usize, skipped: usize, factor: f64, out: &mut [f64]) {
        match self.dense_features.len() == self.width {
            true => (out[skipped..]
                .iter_mut()
                .zip(&self.dense_row(row)[skipped..]))
            .for_each(|(out, value)| *out += factor * value),
            false => (self.entries(row, skipped)).for_each(|(at, value)| out[at] += factor * value),
        }
    }

    /// Those entries of `rows` times `matrix`, which has a row for each feature.
    pub fn times(&self, rows: &[usize], skipped: usize, matrix: ArrayView2<f64>) -> Array2<f64> {
        let dense = self.dense.select(Axis(0), rows);
        let right = matrix.select(Axis(0), &self.dense_features[skipped..]);
        let mut all = product(dense.slice(s![.., skipped..]), right.view());
        for (mut out, &row) in all.rows_mut().into_iter().zip(rows) {
            (self.sparse_row(row).iter())
                .for_each(|&(at, value)| out.scaled_add(value, &matrix.row(at)));
        }
        all
    }

    /// X' diag(weights) X, of as many of the first rows as there are `weights`.
    pub fn gram(&self, weights: &[f64]) -> Array2<f64> {
        let side = self.dense_features.len();
        let mut of_dense = Array2::zeros((side, side));
        let mut buffer = Array2::zeros((BLOCK.min(weights.len()), side));
        for (block, weights) in weights.chunks(BLOCK).enumerate() {
            checkpoint();
            let rows = self
                .dense
                .slice(s![block * BLOCK..block * BLOCK + weights.len(), ..]);
            let outs = buffer.as_slice_mut().expect("it is whole").chunks_mut(side);
            for ((out, weight), row) in outs.zip(weights).zip(block * BLOCK..) {
                (out.iter_mut().zip(self.dense_row(row)))
                    .for_each(|(out, cell)| *out = weight * cell);
            }
            of_dense += &symmetric_product(buffer.slice(s![..weights.len(), ..]), rows);
        }
        let mut gram = Array2::zeros((self.width, self.width));
        let mut across = vec![0.0; self.width * side];
        for (row, weight) in weights.iter().enumerate() {
            for &(a, value) in self.sparse_row(row) {
                (across[a * side..].iter_mut().zip(self.dense_row(row)))
                    .for_each(|(out, cell)| *out += weight * value * cell);
                (self.sparse_row(row).iter())
                    .for_each(|&(b, other)| gram[(a, b)] += weight * value * other);
            }
        }
        for (a, sums) in across.chunks(side).enumerate() {
            for (&b, sum) in self.dense_features.iter().zip(sums) {
                gram[(a, b)] += sum;
                gram[(b, a)] += sum;
            }
        }
        for ((a, b), &sum) in of_dense.indexed_iter() {
            gram[(self.dense_features[a], self.dense_features[b])] = sum;
        }
        gram
    }

    /// The mean and the variance of each feature, over rows whose `weights` have the mean 1.
    pub fn moments(&self, weights: &[f64]) -> (Array1<f64>, Array1<f64>) {
        let (mut means, mut squares) = (vec![0.0; self.width], vec![0.0; self.width]);
        for (row, weight) in weights.iter().enumerate() {
            self.entries(row, 0).for_each(|(at, value)| {
                means[at] += weight * value;
                squares[at] += weight * value * value;
            });
        }
        let [means, squares] =
            [means, squares].map(|sums| Array1::from(sums) / weights.len() as f64);
        // A median is within one standard deviation of the mean, so little cancels.
        let variances = (squares - means.pow2()).mapv(|variance| variance.max(0.0));
        (means, variances)
    }
}
