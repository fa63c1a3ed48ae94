//! Imputing, indicators for categories, and standardising.

use ndarray::ArrayView2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::data::{Column, Dataset};

/// What becomes of each column of the data, as learned from training rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Scaling(Vec<Encoding>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Encoding {
    /// One feature; a missing cell takes the mean.
    Number { mean: f64, scale: Scale },
    /// A feature for each category of the training rows. The others get none, or test rows would
    /// change the number of features.
    Indicators(Vec<(usize, Scale)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Scale {
    centre: f64,
    factor: f64,
}

impl Scale {
    fn new(mean: f64, deviation: f64, standardize: bool) -> Self {
        let (centre, factor) = match standardize {
            true if deviation.is_normal() => (mean, deviation.recip()),
            true => (mean, 0.0),
            false => (0.0, 1.0),
        };
        Self { centre, factor }
    }

    fn apply(self, value: f64) -> f64 {
        (value - self.centre) * self.factor
    }
}

/// The known cells of one column.
#[derive(Clone)]
struct Tally {
    count: f64,
    sum: f64,
    least: f64,
    most: f64,
    /// Rows by category; empty for a numeric column.
    categories: Vec<f64>,
}

impl Tally {
    fn new(column: &Column) -> Self {
        Self {
            count: 0.0,
            sum: 0.0,
            least: f64::INFINITY,
            most: f64::NEG_INFINITY,
            categories: vec![0.0; column.categories.as_ref().map_or(0, Vec::len)],
        }
    }

    fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.least = self.least.min(value);
        self.most = self.most.max(value);
        if !self.categories.is_empty() {
            self.categories[value as usize] += 1.0;
        }
    }

    /// The mean and the range. A constant column's mean is exact, so it has no deviation at all.
    fn mean_and_range(&self) -> (f64, f64) {
        if self.least < self.most {
            (self.sum / self.count, self.most - self.least)
        } else {
            (if self.count > 0.0 { self.least } else { 0.0 }, 1.0)
        }
    }
}

impl Scaling {
    pub fn fit(data: &Dataset, rows: &[usize], standardize: bool) -> Self {
        let mut tallies: Vec<Tally> = data.columns.iter().map(Tally::new).collect();
        fold_known(data, rows, &mut tallies, |tally, _, value| tally.add(value));
        let spans: Vec<(f64, f64)> = tallies.iter().map(Tally::mean_and_range).collect();
        // In units of the range, so that neither huge nor tiny values are lost by squaring.
        let mut squares = vec![0.0; spans.len()];
        fold_known(data, rows, &mut squares, |square, column, value| {
            let (mean, range) = spans[column];
            *square += ((value - mean) / range).powi(2);
        });

        let n = rows.len() as f64;
        let encode = |(j, column): (usize, &Column)| {
            if column.categories.is_none() {
                let (mean, range) = spans[j];
                let scale = Scale::new(mean, range * (squares[j] / n).sqrt(), standardize);
                return Encoding::Number { mean, scale };
            }
            let shares = tallies[j].categories.iter().map(|count| count / n);
            let seen = shares.enumerate().filter(|&(_, share)| share > 0.0);
            let scale = |p: f64| Scale::new(p, (p * (1.0 - p)).sqrt(), standardize);
            Encoding::Indicators(seen.map(|(category, p)| (category, scale(p))).collect())
        };
        Self(data.columns.iter().enumerate().map(encode).collect())
    }

    pub fn width(&self) -> usize {
        let width = |encoding: &Encoding| match encoding {
            Encoding::Number { .. } => 1,
            Encoding::Indicators(indicators) => indicators.len(),
        };
        self.0.iter().map(width).sum()
    }

    pub fn fill(&self, row: &[f64], out: &mut [f64]) {
        let mut next = 0;
        for (encoding, &cell) in self.0.iter().zip(row) {
            match encoding {
                Encoding::Number { mean, scale } => {
                    out[next] = scale.apply(if cell.is_nan() { *mean } else { cell });
                    next += 1;
                }
                Encoding::Indicators(indicators) => {
                    for &(category, scale) in indicators {
                        out[next] = scale.apply(f64::from(cell == category as f64));
                        next += 1;
                    }
                }
            }
        }
    }

    /// What each column is multiplied by, if all are numeric.
    pub fn factors(&self) -> Option<Vec<f64>> {
        let factor = |encoding: &Encoding| match encoding {
            Encoding::Number { scale, .. } => Some(scale.factor),
            Encoding::Indicators(_) => None,
        };
        self.0.iter().map(factor).collect()
    }

    /// A name for each feature, such as `age` or `safety=high`. `None` if these are not the
    /// columns that it was fitted to.
    pub fn names(&self, columns: &[Column]) -> Option<Vec<String>> {
        let mut names = Vec::new();
        for (encoding, column) in self.0.iter().zip(columns) {
            match (encoding, &column.categories) {
                (Encoding::Number { .. }, None) => names.push(column.name.clone()),
                (Encoding::Indicators(indicators), Some(categories)) => {
                    for &(category, _) in indicators {
                        names.push(format!("{}={}", column.name, categories.get(category)?));
                    }
                }
                _ => return None,
            }
        }
        (columns.len() == self.0.len()).then_some(names)
    }
}

/// Adds the cells that are not missing to their columns' sums. Threads share out the columns, so
/// each sum takes its cells in the order of the rows.
fn fold_known<Sum: Clone + Send>(
    data: &Dataset,
    rows: &[usize],
    sums: &mut [Sum],
    add: impl Fn(&mut Sum, usize, f64) + Sync,
) {
    const CELLS_FOR_THREADS: usize = 1 << 20;
    let is_large = rows.len() * sums.len() >= CELLS_FOR_THREADS;
    let threads = if is_large {
        rayon::current_num_threads()
    } else {
        1
    };
    let share = sums.len().div_ceil(threads).max(1);
    sums.par_chunks_mut(share)
        .enumerate()
        .for_each(|(part, sums)| {
            // A copy, or neighbouring threads would fight over one cache line.
            let (first, mut own) = (part * share, sums.to_vec());
            for &row in rows {
                let cells = own.iter_mut().zip(&cells(data.x.view(), row)[first..]);
                for (at, (sum, &value)) in cells.enumerate() {
                    if !value.is_nan() {
                        add(sum, first + at, value);
                    }
                }
            }
            sums.clone_from_slice(&own);
        });
}

pub fn cells(x: ArrayView2<'_, f64>, row: usize) -> &[f64] {
    let all = x.to_slice().expect("a data matrix is row-major");
    &all[row * x.ncols()..][..x.ncols()]
}
