//! The units in order of time, and where that order may be cut.

use super::units::Units;
use crate::data::dataset::Split;

pub struct Timeline {
    /// For each unit, the position of its time among the distinct times. A query's time is that
    /// of its last row.
    pub moment_of: Vec<usize>,
    /// The rows before each moment, and lastly all rows.
    rows_before: Vec<usize>,
    /// Of each moment.
    times: Vec<f64>,
    gap: f64,
    /// For each row, the first that it is tied to.
    kin: Option<Vec<usize>>,
}

impl Timeline {
    pub fn new(
        units: &Units,
        times: impl Iterator<Item = f64>,
        gap: f64,
        kin: Option<Vec<usize>>,
    ) -> Self {
        let mut latest = vec![f64::NEG_INFINITY; units.count()];
        for (&unit, time) in units.of_row.iter().zip(times) {
            latest[unit] = latest[unit].max(time);
        }
        let mut order: Vec<usize> = (0..units.count()).collect();
        order.sort_unstable_by(|&a, &b| latest[a].total_cmp(&latest[b]));
        let (mut moment_of, mut rows_before, mut rows) = (vec![0; order.len()], vec![0], 0);
        let mut times = Vec::new();
        for (moment, same) in order.chunk_by(|&a, &b| latest[a] == latest[b]).enumerate() {
            for &unit in same {
                moment_of[unit] = moment;
                rows += units.sizes[unit];
            }
            rows_before.push(rows);
            times.push(latest[same[0]]);
        }
        Self {
            moment_of,
            rows_before,
            times,
            gap,
            kin,
        }
    }

    pub fn moments(&self) -> usize {
        self.rows_before.len() - 1
    }

    /// A split for each of these ascending numbers of rows, cut as near to it as it can be. There are
    /// fewer cuts than moments. It trains on the rows before its cut and gap, and tests on those up to
    /// the next cut that are tied to none of them. Splits with an empty side are left out.
    ///
    /// They hold positions among the rows.
    pub fn splits(&self, units: &Units, wanted: &[usize]) -> Vec<Split> {
        let mut cuts: Vec<usize> = Vec::new();
        for (done, &rows) in wanted.iter().enumerate() {
            let earliest = cuts.last().map_or(1, |cut| cut + 1);
            let latest = self.moments() - (wanted.len() - done);
            cuts.push(nearest(&self.rows_before, rows).clamp(earliest, latest));
        }
        cuts.push(self.moments());
        let rows = 0..units.of_row.len();
        let moment = |at: usize| self.moment_of[units.of_row[at]];
        let first = |at: usize| self.kin.as_ref().map_or(at, |kin| kin[at]);
        let split = |cut: &[usize]| {
            let end = self
                .times
                .partition_point(|&time| time < self.times[cut[0]] - self.gap);
            let train: Vec<usize> = rows.clone().filter(|&at| moment(at) < end).collect();
            let mut is_seen = vec![false; rows.len()];
            train.iter().for_each(|&at| is_seen[first(at)] = true);
            let tests = |&at: &usize| (cut[0]..cut[1]).contains(&moment(at)) && !is_seen[first(at)];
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
