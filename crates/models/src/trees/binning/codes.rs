//! A table as the trees see it: a byte for each feature of each row.

use ndarray::ArrayView2;
use rayon::prelude::*;

use super::bins::{Bins, MISSING};
use super::features::{BLOCK, Features};

/// The training rows and then the held-out ones, in the two layouts that growing needs.
pub struct Codes {
    pub by_row: Vec<u8>,
    pub stride: usize,
    /// Of the training rows alone.
    pub by_feature: Vec<Vec<u8>>,
    /// The highest code of each feature.
    pub tops: Vec<usize>,
    /// How many features are numbers.
    pub numeric: usize,
}

impl Codes {
    pub fn new(features: &Features, x: ArrayView2<f64>, rows: &[usize], trained: usize) -> Self {
        let (by_row, stride) = (features.encode(x, rows), features.stride());
        let mut by_feature = vec![vec![MISSING; trained]; features.count()];
        by_feature
            .par_chunks_mut(BLOCK)
            .enumerate()
            .for_each(|(block, columns)| {
                for (row, codes) in by_row.chunks_exact(stride).take(trained).enumerate() {
                    for (column, &code) in columns.iter_mut().zip(&codes[block * BLOCK..]) {
                        column[row] = code;
                    }
                }
            });
        let bins = || features.bins();
        Self {
            by_row,
            stride,
            by_feature,
            tops: bins().map(Bins::top).collect(),
            numeric: bins().filter(|bins| matches!(bins, Bins::Edges(_))).count(),
        }
    }

    #[inline(always)]
    pub fn block(&self, row: u32, block: usize) -> &[u8; BLOCK] {
        &self.by_row.as_chunks().0[row as usize * (self.stride / BLOCK) + block]
    }
}
