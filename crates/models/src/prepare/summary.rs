//! Each column's mean, spread and categories, over chosen rows.

use ndarray::ArrayView2;
use rayon::prelude::*;

use crate::data::Dataset;

/// A thread sums about this many cells at a time.
const STRIPE_CELLS: usize = 1 << 18;
/// However wide the rows, so that the stripes' sums stay small beside them.
const LEAST_STRIPE_ROWS: usize = 64;
/// Values that differ by less than this share of their size differ by rounding alone: that of a few
/// dozen operations, or of being printed with 15 digits.
const ROUNDING: f64 = 64.0 * f64::EPSILON;

/// With each row counted by its weight.
pub struct Summary {
    /// Of the cells that are not missing. A constant column's is exact.
    pub mean: f64,
    /// With missing cells taken as the mean.
    pub deviation: f64,
    /// The share of the rows whose cell is missing.
    pub gaps: f64,
    /// The share of the rows in each category; empty for a numeric column.
    pub shares: Vec<f64>,
}

/// The known cells of each column. It has an array for each quantity, so that loops vectorise.
struct Tallies {
    /// Of all the rows.
    weight: f64,
    counts: Vec<f64>,
    sums: Vec<f64>,
    least: Vec<f64>,
    most: Vec<f64>,
    /// Each categorical column, with its rows by category.
    categories: Vec<(usize, Vec<f64>)>,
}

impl Tallies {
    fn of(data: &Dataset, rows: &[usize]) -> Self {
        let width = data.frame.columns.len();
        let [mut counts, mut sums, mut least, mut most] =
            [0.0, 0.0, f64::INFINITY, f64::NEG_INFINITY].map(|start| vec![start; width]);
        let mut categories: Vec<_> = (data.frame.columns.iter().enumerate())
            .filter_map(|(at, column)| Some((at, vec![0.0; column.labels()?.len()])))
            .collect();
        let mut total = 0.0;
        for &row in rows {
            let (weight, row) = (data.weight(row), cells(data.frame.cells.view(), row));
            total += weight;
            for ((count, sum), &value) in counts.iter_mut().zip(&mut sums).zip(row) {
                *count += if value.is_nan() { 0.0 } else { weight };
                *sum += if value.is_nan() { 0.0 } else { weight * value };
            }
            for ((least, most), &value) in least.iter_mut().zip(&mut most).zip(row) {
                *least = if value < *least { value } else { *least };
                *most = if value > *most { value } else { *most };
            }
            for (at, counts) in categories.iter_mut().filter(|(at, _)| !row[*at].is_nan()) {
                counts[row[*at] as usize] += weight;
            }
        }
        Self {
            weight: total,
            counts,
            sums,
            least,
            most,
            categories,
        }
    }

    fn absorb(&mut self, later: &Self) {
        self.weight += later.weight;
        add(&mut self.counts, &later.counts);
        add(&mut self.sums, &later.sums);
        for at in 0..self.sums.len() {
            self.least[at] = self.least[at].min(later.least[at]);
            self.most[at] = self.most[at].max(later.most[at]);
        }
        for ((_, counts), (_, later)) in self.categories.iter_mut().zip(&later.categories) {
            add(counts, later);
        }
    }

    /// The range of a constant column is 0.
    fn mean_and_range(&self, at: usize) -> (f64, f64) {
        let (count, least, most) = (self.counts[at], self.least[at], self.most[at]);
        match varies(least, most) {
            true => (self.sums[at] / count, most - least),
            false => (if count > 0.0 { least } else { 0.0 }, 0.0),
        }
    }
}

/// Whether a column with these extremes is more than a constant and its rounding errors.
pub fn varies(least: f64, most: f64) -> bool {
    let is_exact = |value: f64| value.fract() == 0.0 && value.abs() <= 2.0 / f64::EPSILON;
    least < most
        && (most - least > ROUNDING * least.abs().max(most.abs())
            || (is_exact(least) && is_exact(most)))
}

/// A summary of each column.
pub fn summarise(data: &Dataset, rows: &[usize]) -> Vec<Summary> {
    let width = data.frame.columns.len();
    let tallies = by_stripes(rows, width, |rows| Tallies::of(data, rows), Tallies::absorb);
    let n = tallies.weight;
    let (means, ranges): (Vec<f64>, Vec<f64>) =
        (0..width).map(|at| tallies.mean_and_range(at)).unzip();
    // In units of the range, so that neither huge nor tiny values are lost by squaring.
    let squares_of = |rows: &[usize]| {
        let mut squares = vec![0.0; width];
        for &row in rows {
            let weight = data.weight(row);
            let terms = cells(data.frame.cells.view(), row)
                .iter()
                .zip(&means)
                .zip(&ranges);
            for (square, ((value, mean), range)) in squares.iter_mut().zip(terms) {
                let term = ((value - mean) / range).powi(2);
                *square += if value.is_nan() { 0.0 } else { weight * term };
            }
        }
        squares
    };
    let squares = by_stripes(rows, width, squares_of, |all, later| add(all, later));

    let summary = |at: usize| Summary {
        mean: means[at],
        gaps: 1.0 - tallies.counts[at] / n,
        deviation: if ranges[at] > 0.0 {
            ranges[at] * (squares[at] / n).sqrt()
        } else {
            0.0
        },
        shares: Vec::new(),
    };
    let mut summaries: Vec<Summary> = (0..width).map(summary).collect();
    for (at, counts) in tallies.categories {
        summaries[at].shares = counts.iter().map(|count| count / n).collect();
    }
    summaries
}

/// Sums stripes of the rows in parallel and then adds them in order, so that the number of
/// threads changes no bit.
fn by_stripes<Sum: Send>(
    rows: &[usize],
    width: usize,
    sum: impl Fn(&[usize]) -> Sum + Sync,
    absorb: impl Fn(&mut Sum, &Sum),
) -> Sum {
    let length = LEAST_STRIPE_ROWS.max(STRIPE_CELLS / width.max(1));
    if rows.len() <= length {
        return sum(rows);
    }
    let mut stripes: Vec<Sum> = rows.par_chunks(length).map(&sum).collect();
    let mut total = stripes.remove(0);
    stripes.iter().for_each(|later| absorb(&mut total, later));
    total
}

fn add(sums: &mut [f64], terms: &[f64]) {
    sums.iter_mut()
        .zip(terms)
        .for_each(|(sum, term)| *sum += term);
}

pub fn cells(x: ArrayView2<'_, f64>, row: usize) -> &[f64] {
    let all = x.to_slice().expect("a data matrix is row-major");
    &all[row * x.ncols()..][..x.ncols()]
}
