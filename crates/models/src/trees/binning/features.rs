//! The columns that trees can split on, each with its bins.

use ndarray::ArrayView2;
use rayon::prelude::*;

use super::bins::{Bins, MAX_BINS};

/// Bins are fitted to at most about this many cells, and to at least this many rows.
const SAMPLE_CELLS: usize = 1_000_000;
const SAMPLE_ROWS: usize = 5_000;

/// Raw cells: NaN where one is missing, and a category's index.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub x: ArrayView2<'a, f64>,
    pub is_category: &'a [bool],
    /// The columns along which every output must rise (1) or fall (-1).
    pub monotone: &'a [(usize, f32)],
}

impl Table<'_> {
    /// `None` if the column tells no two of `rows` apart.
    fn bins(&self, column: usize, sample: &[usize], rows: &[usize]) -> Option<Bins> {
        let value = |&row: &usize| self.x[(row, column)];
        let fit = |rows: &[usize]| match self.is_category[column] {
            true => Bins::of_categories(rows.iter().map(value)),
            false => Bins::of_numbers(rows.iter().map(value)),
        };
        // A category that the sample lacks would be lost, and so would a rare flag.
        let sampled = (!self.is_category[column]).then(|| fit(sample));
        let bins = sampled
            .filter(|bins| bins.max_code() > 1)
            .unwrap_or_else(|| fit(rows));
        let gaps = || rows.iter().map(value).filter(|cell| cell.is_nan()).count();
        (bins.max_code() > 1 || (1..rows.len()).contains(&gaps())).then_some(bins)
    }
}

/// The columns that can be split on, with their bins: numbers first, then categories.
#[derive(Clone, Debug, PartialEq)]
pub struct Features(pub Vec<(usize, Bins)>);

impl Features {
    pub fn fit(table: Table, rows: &[usize]) -> Self {
        let columns = table.x.ncols();
        let sample = spread(rows, (SAMPLE_CELLS / columns.max(1)).max(SAMPLE_ROWS));
        let bin = |column| Some((column, table.bins(column, &sample, rows)?));
        let mut features: Vec<_> = (0..columns).into_par_iter().filter_map(bin).collect();
        features.sort_by_key(|(_, bins)| matches!(bins, Bins::Categories(_)));
        Self(features)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn bins(&self) -> impl Iterator<Item = &Bins> {
        self.0.iter().map(|(_, bins)| bins)
    }

    pub fn validate(&self, columns: usize) -> bool {
        (self.0.iter()).all(|(column, bins)| *column < columns && bins.max_code() <= MAX_BINS)
    }
}

/// About `wanted` of the rows, in steps of the golden ratio, which no period in a file matches.
fn spread(rows: &[usize], wanted: usize) -> Vec<usize> {
    let share = (wanted as f64 / rows.len() as f64 * u64::MAX as f64) as u64;
    let is_kept = |at: &usize| (*at as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) <= share;
    (0..rows.len()).filter(is_kept).map(|at| rows[at]).collect()
}
