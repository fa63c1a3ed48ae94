//! Every way to divide some rows of a data set.

use std::cmp::Reverse;

use super::balance::balance;
use super::linked_rows::{join, linked_rows};
use super::timeline::{Timeline, nearest};
use super::units::Units;
use crate::data::dataset::{Dataset, Split};
use crate::math::Random;

/// Divides rows so that no group and no set of copies is on both sides. With times, each split tests on
/// later rows than it trains on; without, it is random and as stratified as the groups allow.
pub struct Splitter<'a> {
    #[cfg(test)]
    data: &'a Dataset,
    rows: &'a [usize],
    units: Units,
    timeline: Option<Timeline>,
}

impl<'a> Splitter<'a> {
    /// Nothing outside `rows` is read.
    pub fn new(data: &'a Dataset, rows: &'a [usize]) -> Self {
        let linked_rows = linked_rows(data, rows);
        let (units, timeline) = match &data.times {
            None => (Units::new(data, rows, linked_rows.as_deref()), None),
            // A cut in time passes through groups, though never through a query.
            Some(times) => {
                let queries = (data.queries.as_ref()).map(|queries| join(&[&queries.of_row], rows));
                let units = Units::new(data, rows, queries.as_deref());
                let timeline = Timeline::new(
                    &units,
                    rows.iter().map(|&row| times[row]),
                    data.gap,
                    linked_rows,
                );
                (units, Some(timeline))
            }
        };
        Self {
            #[cfg(test)]
            data,
            rows,
            units,
            timeline,
        }
    }

    /// One for each row or group, or for each time but the first. It is 0 where there is only one
    /// of them, and then there is no holdout either.
    pub fn most_folds(&self) -> usize {
        match (&self.timeline, self.units.count()) {
            (Some(timeline), _) => timeline.distinct_times().saturating_sub(1),
            (None, 1) => 0,
            (None, units) => units,
        }
    }

    /// `count` folds (at least 2), or [`Self::most_folds`] if that is fewer.
    ///
    /// Without times each row is tested once, and without groups too the folds' sizes differ by at
    /// most one, overall and within each stratum. With times the rows are cut into one block more
    /// than there are folds: the first is never tested, and the last never trains. A fold that its gap
    /// or its groups leave with an empty side is left out.
    pub fn folds(&self, count: usize, random: &mut Random) -> Vec<Split> {
        let count = count.min(self.most_folds());
        if count == 0 {
            return Vec::new();
        }
        if let Some(timeline) = &self.timeline {
            let (rows, block) = (self.rows.len(), self.rows.len() / (count + 1));
            let cuts: Vec<usize> = (0..count).map(|i| rows - (count - i) * block).collect();
            let folds = timeline.splits(&self.units, &cuts).into_iter();
            return folds.map(|fold| self.of_positions(fold)).collect();
        }
        let mut fold_of = vec![0; self.units.count()];
        for (place, unit) in self.units.by_stratum(random).into_iter().enumerate() {
            fold_of[unit] = place % count;
        }
        balance(
            &self.units,
            &mut fold_of,
            &vec![1.0 / count as f64; count],
            random,
        );
        (0..count)
            .map(|fold| self.of_positions(self.testing(&fold_of, fold)))
            .collect()
    }

    /// Tests on about a `fraction` of the rows, with at least one on each side.
    pub fn holdout(&self, fraction: f64, random: &mut Random) -> Option<Split> {
        Some(self.of_positions(self.sides(fraction, random)?))
    }

    /// Sets about a `fraction` of the rows aside, which is none where they are too few to spare.
    ///
    /// Unlike other splits it holds positions among the rows, in no order, since it serves a
    /// learner that has made its own matrix of them.
    pub fn early_stopping(&self, fraction: f64, random: &mut Random) -> Split {
        let (mut train, mut test) = (Vec::new(), Vec::new());
        // Rounding each user's share by itself would spare no row of most users.
        if self.timeline.is_some()
            || self.units.composition.is_some()
            || self.units.are_within_users
        {
            let all = || Split {
                train: (0..self.rows.len()).collect(),
                test: Vec::new(),
            };
            Split { train, test } = self.sides(fraction, random).unwrap_or_else(all);
        } else {
            let (order, strata) = (self.units.by_stratum(random), &self.units.strata);
            for stratum in order.chunk_by(|&a, &b| strata[a] == strata[b]) {
                let held = (stratum.len() as f64 * fraction).round() as usize;
                test.extend(&stratum[..held]);
                train.extend(&stratum[held..]);
            }
        }
        let split = Split { train, test };
        #[cfg(test)]
        super::split_log::record(self.data, &split, |at| self.rows[at]);
        split
    }

    /// At most `size` rows, ascending: a stratified sample, or with times the latest rows. If every
    /// group is larger than that, it is the smallest group.
    ///
    /// Once every group fits, the rows kept at one size are among those kept at any larger size, so
    /// the points of a learning curve differ only by the rows added.
    pub fn subsample(&self, size: usize, random: &mut Random) -> Vec<usize> {
        let (mut order, sizes) = (self.units.interleaved(random), &self.units.sizes);
        if let Some(timeline) = &self.timeline {
            order.sort_by_key(|&unit| Reverse(timeline.time_of[unit]));
        }
        let size = size.max(sizes.iter().copied().min().unwrap_or(0));
        let (mut kept, mut rows) = (vec![false; sizes.len()], 0);
        for unit in order.into_iter().filter(|&unit| sizes[unit] <= size) {
            rows += sizes[unit];
            kept[unit] = rows <= size;
        }
        self.rows_where(|unit| kept[unit])
    }

    /// A holdout, as positions among the rows.
    fn sides(&self, fraction: f64, random: &mut Random) -> Option<Split> {
        if self.most_folds() == 0 {
            return None;
        }
        let rows = self.rows.len();
        let trained = rows - ((fraction * rows as f64).round() as usize).clamp(1, rows - 1);
        if let Some(timeline) = &self.timeline {
            return timeline.splits(&self.units, &[trained]).pop();
        }
        let order = self.units.interleaved(random);
        let mut rows_before = vec![0];
        for (place, &unit) in order.iter().enumerate() {
            rows_before.push(rows_before[place] + self.units.sizes[unit]);
        }
        let cut = nearest(&rows_before, trained).clamp(1, order.len() - 1);
        let mut sides = vec![0; order.len()];
        order[cut..].iter().for_each(|&unit| sides[unit] = 1);
        balance(&self.units, &mut sides, &[1.0 - fraction, fraction], random);
        Some(self.testing(&sides, 1))
    }

    /// As positions among the rows.
    fn testing(&self, part_of: &[usize], tested: usize) -> Split {
        let trains = |&at: &usize| part_of[self.units.of_row[at]] != tested;
        let (train, test) = (0..self.rows.len()).partition(trains);
        Split { train, test }
    }

    fn of_positions(&self, mut split: Split) -> Split {
        for side in [&mut split.train, &mut split.test] {
            side.iter_mut().for_each(|at| *at = self.rows[*at]);
            side.sort_unstable();
        }
        #[cfg(test)]
        super::split_log::record(self.data, &split, |row| row);
        split
    }

    fn rows_where(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<usize> {
        let all = self.rows.iter().zip(&self.units.of_row);
        let chosen = all.filter(|&(_, &unit)| is_chosen(unit));
        let mut rows: Vec<usize> = chosen.map(|(&row, _)| row).collect();
        rows.sort_unstable();
        rows
    }
}
