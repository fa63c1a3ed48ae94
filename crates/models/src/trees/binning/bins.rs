//! One byte for each cell of a column.

/// The code of a missing cell, and of a category that is rare or new.
pub const MISSING: u8 = 0;
/// Codes run from 1 to this. The one above is kept free, for a test that no row passes.
pub const MOST_BINS: usize = 254;

#[derive(Clone, Debug, PartialEq)]
pub enum Bins {
    /// Ascending. A value on an edge goes to the lower bin.
    Edges(Vec<f64>),
    /// The categories that have a code, ascending.
    Categories(Vec<u32>),
}

impl Bins {
    /// Bins of about equal size. A value that fills several has one to itself.
    pub fn of_numbers(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
        values.sort_unstable_by(f64::total_cmp);
        let runs: Vec<&[f64]> = values.chunk_by(|a, b| a == b).collect();
        let (mut edges, mut left, mut held) = (Vec::new(), values.len(), 0);
        for (at, pair) in runs.windows(2).enumerate() {
            let free = MOST_BINS - edges.len();
            held += pair[0].len();
            let is_full = held.max(pair[1].len()) * free >= left;
            if free > 1 && (is_full || runs.len() - at <= free) {
                let (below, above) = (pair[0][0], pair[1][0]);
                let middle = below.midpoint(above);
                edges.push(if middle < above { middle } else { below });
                (left, held) = (left - held, 0);
            }
        }
        Self::Edges(edges)
    }

    /// The commonest categories.
    pub fn of_categories(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<u32> = values.filter(|v| !v.is_nan()).map(|v| v as u32).collect();
        values.sort_unstable();
        let mut runs: Vec<&[u32]> = values.chunk_by(|a, b| a == b).collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
        let mut kept: Vec<u32> = runs.iter().take(MOST_BINS).map(|run| run[0]).collect();
        kept.sort_unstable();
        Self::Categories(kept)
    }

    /// The highest code.
    pub fn top(&self) -> usize {
        match self {
            Self::Edges(edges) => edges.len() + 1,
            Self::Categories(kept) => kept.len(),
        }
    }

    #[inline]
    pub fn code(&self, value: f64) -> u8 {
        match self {
            _ if value.is_nan() => MISSING,
            Self::Edges(edges) => 1 + edges.partition_point(|&edge| edge < value) as u8,
            Self::Categories(kept) => match kept.binary_search(&(value as u32)) {
                Ok(at) => 1 + at as u8,
                Err(_) => MISSING,
            },
        }
    }
}
