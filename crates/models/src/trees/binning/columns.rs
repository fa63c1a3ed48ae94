//! Rows as the trees see them: a byte for each cell, feature by feature.

use ndarray::ArrayView2;
use rayon::prelude::*;

use super::bins::MISSING;
use super::features::Features;

/// Rows that stay in the cache while each feature's edges are used on them.
const BATCH: usize = 256;

pub struct BinnedColumns {
    codes: Vec<u8>,
    rows: usize,
}

impl BinnedColumns {
    pub fn new(features: &Features, x: ArrayView2<f64>, rows: &[usize]) -> Self {
        // A leaf looks at the first feature, even if there is none.
        let mut codes = vec![MISSING; rows.len() * features.count().max(1)];
        let encode = |rows: &[usize], parts: &mut dyn Iterator<Item = &mut [u8]>| {
            let mut cells = [0.0; BATCH];
            for ((column, bins), codes) in features.0.iter().zip(parts) {
                (cells.iter_mut().zip(rows)).for_each(|(cell, &row)| *cell = x[(row, *column)]);
                bins.encode(&cells[..rows.len()], codes);
            }
        };
        let mut columns = codes.chunks_mut(rows.len().max(1));
        // Even one parallel batch would start a pool of threads, which a small prediction must not.
        if rows.len() <= BATCH {
            encode(rows, &mut columns);
        } else {
            let mut batches = Vec::from_iter(rows.chunks(BATCH).map(|rows| (rows, Vec::new())));
            for column in columns {
                let parts = batches.iter_mut().zip(column.chunks_mut(BATCH));
                parts.for_each(|(batch, part)| batch.1.push(part));
            }
            let batches = batches.into_par_iter();
            batches.for_each(|(rows, parts)| encode(rows, &mut parts.into_iter()));
        }
        Self {
            codes,
            rows: rows.len(),
        }
    }

    #[inline(always)]
    pub fn of(&self, feature: usize) -> &[u8] {
        &self.codes[feature * self.rows..][..self.rows]
    }

    #[inline(always)]
    pub fn code(&self, row: usize, feature: usize) -> u8 {
        self.codes[feature * self.rows + row]
    }
}
