//! Rows that are equal in every feature: copies of one case, or cases that gave the same answers.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};
use std::sync::OnceLock;

use rayon::prelude::*;
use serde::Serialize;

use super::dataset::Dataset;
use super::frame::Kind;

/// A set with this share of the rows, and this many, is a common answer.
const COMMON: (f64, usize) = (0.05, 10);
/// Where independent columns would give a row this many twins, it is a cell that must be learned.
const EXPECTED_TWINS: f64 = 2.0;
/// The share of the rows that are taken for copies which chance may account for. It is large, since
/// separate cases that stay together flatter no score.
const FALSE_DISCOVERIES: f64 = 1.0 / 3.0;
/// A column of numbers or texts with more values than this describes items, and not kinds of them.
const MANY_VALUES: usize = 100;
/// Distinct rows that it takes, for each time that a table is listed, to rule out coincidence.
const ROWS_PER_LISTING: usize = 6;
/// In a cross table, the same features stand in at least this many rows on average.
const RECURRENCE: f64 = 1.5;

/// Rows with equal features, each after their hash.
type EqualRows<'a> = &'a [(u64, usize)];

/// Whether equal rows stay on one side of every split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Copies {
    Together,
    Apart,
}

/// The rows that repeat an earlier row's features, by what splits do with them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RepeatedRows {
    pub together: usize,
    pub apart: usize,
}

impl Dataset {
    /// Sets [`copies`](Self::copies) as `declared`, or else judges each set of equal rows. Equal
    /// items of queries are common, and are not copies. Rows of one user and one item are equal,
    /// whatever else they hold.
    pub fn find_copies(&mut self, declared: Option<Copies>) -> RepeatedRows {
        let declared = declared.or(self.queries.as_ref().map(|_| Copies::Apart));
        let (first, distinct) = match self.first_of_pairs() {
            Some(first) => {
                let distinct = count_firsts(&first);
                ((declared != Some(Copies::Apart)).then_some(first), distinct)
            }
            None => self.first_of_equal_rows(declared),
        };
        let together = first
            .as_ref()
            .map_or(0, |first| first.len() - count_firsts(first));
        self.copies = first.filter(|_| together > 0);
        RepeatedRows {
            together,
            apart: self.rows() - distinct - together,
        }
    }

    /// For each row the first of its copies, unless all are apart, and how many rows are distinct.
    fn first_of_equal_rows(&self, declared: Option<Copies>) -> (Option<Vec<usize>>, usize) {
        let order = self.by_features(self.row_stamp());
        let sets: Vec<EqualRows> = order.chunk_by(|a, b| a.0 == b.0).collect();
        let mut first = Vec::from_iter(0..self.rows());
        let together = match declared {
            Some(Copies::Apart) => return (None, sets.len()),
            Some(Copies::Together) => sets.clone(),
            None => {
                let times = self.link_listings(&sets, &mut first);
                self.beyond_chance(&sets, times)
            }
        };
        for set in together {
            set.iter().for_each(|&(_, row)| first[row] = set[0].1);
        }
        (Some(first), sets.len())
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

    /// A date that rises with every row, as the time of an export does, would tell all copies apart.
    fn row_stamp(&self) -> Option<usize> {
        let (columns, cells) = (&self.frame.columns, &self.frame.cells);
        let rises = |at: usize| cells.column(at).iter().is_sorted_by(|a, b| a < b);
        (0..columns.len())
            .find(|&at| columns.len() > 1 && columns[at].kind == Kind::Date && rises(at))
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

    /// How many times over the whole table is listed, which shows however coarse its columns are.
    /// Points each row to the `first` of its listings.
    fn link_listings(&self, sets: &[EqualRows], first: &mut [usize]) -> usize {
        let common = |sets: &[EqualRows]| {
            let sizes = sets.iter().map(|set| set.len());
            sizes.fold(0, greatest_common_divisor)
        };
        if common(sets) <= 1 {
            return 1;
        }
        let with_targets = |&(features, row): &(u64, usize)| {
            (features.rotate_left(1) ^ self.target_hash(row), row)
        };
        let mut order = Vec::from_iter(sets.iter().copied().flatten().map(with_targets));
        order.par_sort_unstable();
        let wholly_equal = Vec::from_iter(order.chunk_by(|a, b| a.0 == b.0));
        let times = common(&wholly_equal);
        if wholly_equal.len() < ROWS_PER_LISTING * times {
            return 1;
        }
        for set in wholly_equal {
            let cases = set.len() / times;
            (set.iter().zip(0..)).for_each(|(&(_, row), at)| first[row] = set[at % cases].1);
        }
        times
    }

    /// The sets that chance does not explain, in a table that is listed `times` over. Benjamini and
    /// Hochberg's rule picks them, since a large table has some unlikely pairs by chance alone.
    fn beyond_chance<'a>(&self, sets: &[EqualRows<'a>], times: usize) -> Vec<EqualRows<'a>> {
        let rows = self.rows() / times;
        let columns = Vec::from_iter(self.frame.columns.iter().map(|_| OnceLock::new()));
        let p_value = |set: EqualRows| {
            let size = set.len() / times;
            let is_common = size as f64 >= COMMON.0 * rows as f64 && size >= COMMON.1;
            (size > 1 && !is_common).then_some(())?;
            let mut twins = (rows - 1) as f64;
            for (at, column) in columns.iter().enumerate() {
                let counts = column.get_or_init(|| ValueCounts::of(self, at));
                let same = counts.of_cell(self.frame.cells[(set[0].1, at)]) / times;
                // An item's own copies do not make its measurements likely.
                let others = match counts.describes_items {
                    true => same - size + 1,
                    false => same - 1,
                };
                twins *= others as f64 / (rows - 1) as f64;
                // No further column could change the verdict.
                if twins * (rows as f64) < FALSE_DISCOVERIES {
                    break;
                }
            }
            // A geometric tail, which is wider than Poisson's, as columns are seldom independent.
            (twins < EXPECTED_TWINS).then(|| (twins / (1.0 + twins)).powf((size - 1) as f64))
        };
        let tested = sets
            .par_iter()
            .filter_map(|&set| Some((p_value(set)?, set)));
        let mut tested: Vec<(f64, EqualRows)> = tested.collect();
        tested.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut found, mut kept) = (0, 0);
        for (at, (p, set)) in tested.iter().enumerate() {
            found += set.len();
            if p * self.rows() as f64 <= FALSE_DISCOVERIES * found as f64 {
                kept = at + 1;
            }
        }
        tested[..kept].iter().map(|one| one.1).collect()
    }
}

/// How many rows have each value of a column.
struct ValueCounts {
    /// Ascending by the value's bits.
    counts: Vec<(u64, usize)>,
    describes_items: bool,
}

impl ValueCounts {
    fn of(data: &Dataset, column: usize) -> Self {
        let mut cells = Vec::from_iter(data.frame.cells.column(column).iter().map(|&c| bits(c)));
        cells.sort_unstable();
        let counts = cells.chunk_by(|a, b| a == b);
        let counts = Vec::from_iter(counts.map(|same| (same[0], same.len())));
        let is_category = matches!(data.frame.columns[column].kind, Kind::Category(_));
        Self {
            describes_items: !is_category && counts.len() > MANY_VALUES,
            counts,
        }
    }

    fn of_cell(&self, cell: f64) -> usize {
        let at = self.counts.binary_search_by_key(&bits(cell), |one| one.0);
        self.counts[at.expect("it is one of the column's cells")].1
    }
}

fn count_firsts(first: &[usize]) -> usize {
    (0..first.len()).filter(|&row| first[row] == row).count()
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
    fn a_table_listed_twice_has_the_units_of_the_table() {
        for (columns, levels) in [(2, 2), (3, 4), (6, 3), (4, 1000)] {
            let once = found(noise(400, columns, levels, 0), None).unwrap_or((0..400).collect());
            let twice = found(noise(400, columns, levels, 400), None).unwrap();
            assert_eq!(twice, [&once[..], &once].concat());
        }
    }

    #[test]
    fn an_item_stays_together_whatever_its_raters_say() {
        for (columns, levels) in [(1, 1_000_000), (2, 1000), (5, 5)] {
            let rows = Vec::from_iter((0..200).flat_map(|item| vec![item; 3 + item % 4]));
            let mut data = noise(200, columns, levels, 0).with_rows(&rows);
            data.targets[0].values = noise(rows.len(), 1, 2, 0).targets.remove(0).values;
            let first = found(data, None).unwrap();
            let is_parted = |&at: &usize| rows[at] == rows[at - 1] && first[at] != first[at - 1];
            assert_eq!((1..rows.len()).filter(is_parted).count(), 0, "{columns}");
        }
    }

    #[test]
    fn a_common_answer_is_separate_cases_beside_true_copies() {
        let mut data = noise(600, 4, 1000, 30);
        (data.frame.cells.slice_mut(ndarray::s![500..600, ..])).fill(0.0);
        let (together, apart) = (30, 99);
        assert_eq!(data.find_copies(None), RepeatedRows { together, apart });
    }

    #[test]
    fn cases_that_gave_the_same_answers_are_not() {
        for (columns, levels) in [(1, 30), (1, 2000), (2, 2), (4, 4), (6, 4), (7, 4)] {
            assert_eq!(found(noise(1000, columns, levels, 0), None), None);
        }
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
