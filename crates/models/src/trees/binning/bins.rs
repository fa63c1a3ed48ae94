//! One byte for each cell of a column.

use crate::data::{FEW_LABELS, LEAST_ROWS};

/// The code of a missing cell, and of a category that is rare or new.
pub const MISSING: u8 = 0;
/// Codes run from 1 to this. The one above is kept free, for a test that no row passes.
pub const MAX_BINS: usize = 254;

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
        // Of many values, one may be one person's, and no two edges may close in on it.
        let fewest = if runs.len() > FEW_LABELS {
            LEAST_ROWS
        } else {
            1
        };
        let (mut edges, mut left, mut held) = (Vec::new(), values.len(), 0);
        for (at, pair) in runs.windows(2).enumerate() {
            let free = MAX_BINS - edges.len();
            held += pair[0].len();
            let is_full = held.max(pair[1].len()) * free >= left;
            if free > 1
                && (is_full || runs.len() - at <= free)
                && held.min(left - held) >= fewest
                && let Some(edge) = edge(pair[0][0], pair[1][0])
            {
                edges.push(edge);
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
        let mut kept: Vec<u32> = runs.iter().take(MAX_BINS).map(|run| run[0]).collect();
        kept.sort_unstable();
        Self::Categories(kept)
    }

    /// The highest code.
    pub fn max_code(&self) -> usize {
        match self {
            Self::Edges(edges) => edges.len() + 1,
            Self::Categories(kept) => kept.len(),
        }
    }

    pub fn encode(&self, cells: &[f64], codes: &mut [u8]) {
        /// Searches that run side by side, so that none waits for its last comparison.
        const INTERLEAVED: usize = 8;
        match self {
            Self::Edges(edges) => {
                let (groups, rest) = cells.as_chunks::<INTERLEAVED>();
                let (of_groups, of_rest) = codes.as_chunks_mut();
                (of_groups.iter_mut().zip(groups)).for_each(|(c, &cells)| *c = place(edges, cells));
                (of_rest.iter_mut().zip(rest)).for_each(|(c, &cell)| [*c] = place(edges, [cell]));
            }
            Self::Categories(kept) => {
                for (code, &cell) in codes.iter_mut().zip(cells) {
                    *code = match kept.binary_search(&(cell as u32)) {
                        Ok(at) if !cell.is_nan() => 1 + at as u8,
                        _ => MISSING,
                    };
                }
            }
        }
    }
}

/// The codes of some numbers, by binary search.
#[inline(always)]
fn place<const N: usize>(edges: &[f64], cells: [f64; N]) -> [u8; N] {
    let (mut firsts, mut bins) = ([0; N], edges.len() + 1);
    while bins > 1 {
        let half = bins / 2;
        for (first, cell) in firsts.iter_mut().zip(cells) {
            let is_above = cell > edges[*first + half - 1];
            *first = std::hint::select_unpredictable(is_above, *first + half, *first);
        }
        bins -= half;
    }
    std::array::from_fn(|at| match cells[at].is_nan() {
        true => MISSING,
        false => 1 + firsts[at] as u8,
    })
}

/// The roundest binary fraction near the middle of a gap, if any number lies in it. The middle
/// itself would give away each of the two cells to whoever knows the other.
pub fn edge(below: f64, above: f64) -> Option<f64> {
    const EXPONENT: u64 = 0x7FF << 52;
    let (middle, half) = (below.midpoint(above), above.midpoint(-below));
    let step = f64::from_bits(half.to_bits() & EXPONENT);
    let round = (middle / step).round() * step;
    [round, middle]
        .into_iter()
        .find(|&edge| below < edge && edge < above)
}
