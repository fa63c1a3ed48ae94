//! Rows that are equal in every feature: copies of one case, or cases that gave the same answers.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};

use rayon::prelude::*;
use serde::Serialize;

use super::dataset::Dataset;

/// Equal rows are copies if there are this many times as many pairs as chance would give...
const BEYOND_CHANCE: f64 = 100.0;
/// ...or this many times, in a table with many distinct rows...
const ABOVE_CHANCE: f64 = 3.0;
/// ...and this share of the pairs has the same target too.
const AGREEMENT: f64 = 0.9;
/// With a smaller share of distinct rows, a table has few cells, and each must be learned.
const MANY_DISTINCT: f64 = 0.2;
/// In a cross table, the same features stand in at least this many rows on average.
const RECURRENCE: f64 = 1.5;
/// The rows from which the chance of two equal cells is estimated.
const SAMPLE: usize = 20_000;

/// Whether equal rows stay on one side of every split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Copies {
    Together,
    Apart,
}

impl Dataset {
    /// Sets [`copies`](Self::copies) as `declared`, or else infers it from the rows. Equal items of
    /// queries are common, and are not copies.
    pub fn find_copies(&mut self, declared: Option<Copies>) {
        self.copies = None;
        if declared == Some(Copies::Apart) || (declared.is_none() && self.queries.is_some()) {
            return;
        }
        let order = self.by_features(None);
        let sets: Vec<&[(u64, usize)]> = order.chunk_by(|a, b| a.0 == b.0).collect();
        if sets.len() == self.rows() || (declared.is_none() && !self.are_copies(&sets)) {
            return;
        }
        let mut first = vec![0; self.rows()];
        for set in sets {
            set.iter().for_each(|&(_, row)| first[row] = set[0].1);
        }
        self.copies = Some(first);
    }

    /// How many of a split's test rows have a copy among its training rows.
    pub fn seen_in_training(&self, train: &[usize], test: &[usize]) -> usize {
        let Some(first) = &self.copies else {
            return 0;
        };
        let mut is_seen = vec![false; self.rows()];
        train.iter().for_each(|&row| is_seen[first[row]] = true);
        test.iter().filter(|&&row| is_seen[first[row]]).count()
    }

    /// Whether each row is one cell of features by rank, leaving out the column `but`.
    pub fn is_cross_table(&self, but: Option<usize>) -> bool {
        let rows = self.by_features(but);
        let distinct = rows.chunk_by(|a, b| a.0 == b.0).count();
        let cells = rows
            .iter()
            .map(|&(features, row)| (features, self.target_hash(row)));
        rows.len() as f64 >= RECURRENCE * distinct as f64
            && cells.collect::<HashSet<_>>().len() == rows.len()
    }

    /// Each row with a hash of its features and task, sorted. Two rows in 2^64 would be taken for
    /// equal by mistake, which costs no more than keeping them together.
    fn by_features(&self, but: Option<usize>) -> Vec<(u64, usize)> {
        let hashed = |row: usize| {
            let cells = self.frame.cells.row(row).into_iter().enumerate();
            let cells = cells
                .filter(|&(column, _)| Some(column) != but)
                .map(|(_, &cell)| cell);
            let task = self.task_of_rows().get(row).map(|&task| task as f64);
            (hash(cells.chain(task)), row)
        };
        let mut order: Vec<_> = (0..self.rows()).into_par_iter().map(hashed).collect();
        order.par_sort_unstable();
        order
    }

    /// A hash of a row's targets.
    pub fn target_hash(&self, row: usize) -> u64 {
        hash(self.targets.iter().map(|target| target.values[row]))
    }

    fn are_copies(&self, sets: &[&[(u64, usize)]]) -> bool {
        let (mut equal, mut agreeing, mut times_listed) = (0.0, 0.0, 0);
        for set in sets {
            let mut targets = Vec::from_iter(set.iter().map(|&(_, row)| self.target_hash(row)));
            targets.sort_unstable();
            equal += pairs(set.len());
            for same in targets.chunk_by(|a, b| a == b) {
                agreeing += pairs(same.len());
                times_listed = greatest_common_divisor(times_listed, same.len());
            }
        }
        let has_many = sets.len() as f64 >= MANY_DISTINCT * self.rows() as f64;
        let bar = if has_many {
            ABOVE_CHANCE
        } else {
            BEYOND_CHANCE
        };
        // A table that was listed twice over shows it however coarse its columns are.
        (has_many && times_listed > 1)
            || (agreeing >= AGREEMENT * equal && equal >= bar * self.pairs_by_chance())
    }

    /// The pairs of equal rows that independent columns would give.
    fn pairs_by_chance(&self) -> f64 {
        let rows = Vec::from_iter((0..self.rows()).step_by(self.rows().div_ceil(SAMPLE)));
        let of_column = |column: usize| {
            let cell = |&row: &usize| bits(self.frame.cells[(row, column)]);
            let mut cells: Vec<u64> = rows.iter().map(cell).collect();
            cells.sort_unstable();
            let equal = cells.chunk_by(|a, b| a == b).map(|same| pairs(same.len()));
            equal.sum::<f64>() / pairs(rows.len())
        };
        let match_rates: Vec<f64> = (0..self.frame.columns.len())
            .into_par_iter()
            .map(of_column)
            .collect();
        pairs(self.rows()) * match_rates.iter().product::<f64>()
    }
}

/// The same for every missing cell, and for both zeros.
fn bits(cell: f64) -> u64 {
    if cell.is_nan() {
        u64::MAX
    } else {
        (cell + 0.0).to_bits()
    }
}

fn hash(cells: impl Iterator<Item = f64>) -> u64 {
    let mut hasher = DefaultHasher::new();
    cells.for_each(|cell| hasher.write_u64(bits(cell)));
    hasher.finish()
}

fn pairs(count: usize) -> f64 {
    count as f64 * (count as f64 - 1.0) / 2.0
}

fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::data::{TargetKind, examples};
    use crate::math::Random;

    /// Columns of `levels` values and a target of noise, with the first `repeated` rows listed again.
    fn noise(rows: usize, columns: usize, levels: usize, repeated: usize) -> Dataset {
        let mut random = Random::new(3);
        let x = Array2::from_shape_simple_fn((rows, columns), || random.below(levels) as f64);
        let y = Vec::from_iter((0..rows).map(|_| random.below(4) as f64));
        let data = examples::dataset(x, TargetKind::Ordinal, &y);
        data.with_rows(&Vec::from_iter((0..rows).chain(0..repeated)))
    }

    fn found(mut data: Dataset, declared: Option<Copies>) -> Option<Vec<usize>> {
        data.find_copies(declared);
        data.copies
    }

    #[test]
    fn rows_that_are_listed_again_are_copies() {
        let first = found(noise(200, 4, 1000, 30), None).unwrap();
        assert!(first.into_iter().eq((0..200).chain(0..30)));
        assert!(found(noise(200, 5, 3, 200), None).is_some());
        assert!(found(noise(200, 1, 100_000, 200), None).is_some());
    }

    #[test]
    fn cases_that_gave_the_same_answers_are_not() {
        assert_eq!(found(noise(1000, 4, 4, 0), None), None);
        assert_eq!(found(noise(400, 2, 2, 400), None), None);
        let mut rule = noise(400, 3, 3, 0);
        rule.targets[0].values = rule.frame.cells.column(0).to_vec();
        assert_eq!(found(rule, None), None);
    }

    #[test]
    fn the_spec_has_the_last_word() {
        assert_eq!(found(noise(200, 4, 1000, 200), Some(Copies::Apart)), None);
        assert!(found(noise(1000, 4, 4, 0), Some(Copies::Together)).is_some());
    }
}
