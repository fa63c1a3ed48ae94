//! Some features row by row, so that one load fetches a row's codes for all of them.

use rayon::prelude::*;

use super::bins::MISSING;
use super::columns::BinnedColumns;

/// Features that are searched at once.
pub const BUNDLE: usize = 16;
/// One value for each feature of a bundle.
pub type PerFeature<T> = [T; BUNDLE];

pub struct Bundle {
    /// At most [`BUNDLE`].
    pub features: Vec<usize>,
    /// For each training row, padded with missing cells.
    pub rows: Vec<PerFeature<u8>>,
}

impl Bundle {
    pub fn new(columns: &BinnedColumns, features: &[usize], train_len: usize) -> Self {
        /// Rows that stay in the first cache while they are filled.
        const BATCH: usize = 1024;
        let mut rows = vec![[MISSING; BUNDLE]; train_len];
        rows.par_chunks_mut(BATCH)
            .enumerate()
            .for_each(|(batch, rows)| {
                for (at, &feature) in features.iter().enumerate() {
                    let codes = &columns.of(feature)[batch * BATCH..];
                    (rows.iter_mut().zip(codes)).for_each(|(row, &code)| row[at] = code);
                }
            });
        Self {
            features: features.to_vec(),
            rows,
        }
    }
}
