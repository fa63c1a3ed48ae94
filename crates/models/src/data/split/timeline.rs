//! The units in order of time, and where that order may be cut.

use super::units::Units;
use crate::data::dataset::Split;

pub struct Timeline {
    /// For each unit, the position of its time among the distinct times. A query's time is that
    /// of its last row.
    pub time_of: Vec<usize>,
    /// The number of rows before each distinct time, and lastly that of all rows.
    rows_before: Vec<usize>,
    /// The distinct times, ascending.
    times: Vec<f64>,
    gap: f64,
    /// For each row, the first that it is linked to.
    linked_rows: Option<Vec<usize>>,
}

impl Timeline {
    pub fn new(
        units: &Units,
        times: impl Iterator<Item = f64>,
        gap: f64,
        linked_rows: Option<Vec<usize>>,
    ) -> Self {
        let mut latest = vec![f64::NEG_INFINITY; units.count()];
        for (&unit, time) in units.of_row.iter().zip(times) {
            latest[unit] = latest[unit].max(time);
        }
        let mut order: Vec<usize> = (0..units.count()).collect();
        order.sort_unstable_by(|&a, &b| latest[a].total_cmp(&latest[b]));
        let (mut time_of, mut rows_before, mut rows) = (vec![0; order.len()], vec![0], 0);
        let mut times = Vec::new();
        for (time, same) in order.chunk_by(|&a, &b| latest[a] == latest[b]).enumerate() {
            for &unit in same {
                time_of[unit] = time;
                rows += units.sizes[unit];
            }
            rows_before.push(rows);
            times.push(latest[same[0]]);
        }
        Self {
            time_of,
            rows_before,
            times,
            gap,
            linked_rows,
        }
    }

    pub fn distinct_times(&self) -> usize {
        self.rows_before.len() - 1
    }

    /// A split for each of these ascending numbers of rows, cut as near to it as possible. There
    /// are fewer cuts than distinct times. It trains on the rows before its cut and gap, and tests
    /// on those up to the next cut that are linked to none of them. Splits with an empty side are
    /// left out.
    ///
    /// They hold positions among the rows.
    pub fn splits(&self, units: &Units, wanted: &[usize]) -> Vec<Split> {
        let mut cuts: Vec<usize> = Vec::new();
        for (done, &rows) in wanted.iter().enumerate() {
            let earliest = cuts.last().map_or(1, |cut| cut + 1);
            let latest = self.distinct_times() - (wanted.len() - done);
            cuts.push(nearest(&self.rows_before, rows).clamp(earliest, latest));
        }
        cuts.push(self.distinct_times());
        let rows = 0..units.of_row.len();
        let time = |at: usize| self.time_of[units.of_row[at]];
        let first = |at: usize| {
            self.linked_rows
                .as_ref()
                .map_or(at, |linked_rows| linked_rows[at])
        };
        let split = |cut: &[usize]| {
            let end = self
                .times
                .partition_point(|&time| time < self.times[cut[0]] - self.gap);
            let train: Vec<usize> = rows.clone().filter(|&at| time(at) < end).collect();
            let mut is_seen = vec![false; rows.len()];
            train.iter().for_each(|&at| is_seen[first(at)] = true);
            let tests = |&at: &usize| (cut[0]..cut[1]).contains(&time(at)) && !is_seen[first(at)];
            let test: Vec<usize> = rows.clone().filter(tests).collect();
            (!train.is_empty() && !test.is_empty()).then_some(Split { train, test })
        };
        cuts.windows(2).filter_map(split).collect()
    }
}

/// The position of the value nearest to `wanted`, in a list that ascends and reaches it.
pub fn nearest(values: &[usize], wanted: usize) -> usize {
    let above = values.partition_point(|&value| value < wanted);
    match above.checked_sub(1) {
        Some(below) if wanted - values[below] < values[above] - wanted => below,
        _ => above,
    }
}
