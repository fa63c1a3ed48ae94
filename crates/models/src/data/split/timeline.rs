//! The units in order of time, and where that order may be cut.

use super::units::Units;

pub struct Timeline {
    /// For each unit, the position of its time among the distinct times. A group's time is that
    /// of its last row.
    pub moment_of: Vec<usize>,
    /// The rows before each moment, and lastly all rows.
    rows_before: Vec<usize>,
}

impl Timeline {
    pub fn new(units: &Units, times: impl Iterator<Item = f64>) -> Self {
        let mut latest = vec![f64::NEG_INFINITY; units.count()];
        for (&unit, time) in units.of_row.iter().zip(times) {
            latest[unit] = latest[unit].max(time);
        }
        let mut order: Vec<usize> = (0..units.count()).collect();
        order.sort_unstable_by(|&a, &b| latest[a].total_cmp(&latest[b]));
        let (mut moment_of, mut rows_before, mut rows) = (vec![0; order.len()], vec![0], 0);
        for (moment, same) in order.chunk_by(|&a, &b| latest[a] == latest[b]).enumerate() {
            for &unit in same {
                moment_of[unit] = moment;
                rows += units.sizes[unit];
            }
            rows_before.push(rows);
        }
        Self {
            moment_of,
            rows_before,
        }
    }

    pub fn moments(&self) -> usize {
        self.rows_before.len() - 1
    }

    /// The block of each unit, when the timeline is cut as near as it can be to each of these
    /// ascending numbers of rows. There are fewer cuts than moments, and no block is empty.
    pub fn blocks(&self, wanted: &[usize]) -> Vec<usize> {
        let mut cuts: Vec<usize> = Vec::new();
        for (done, &rows) in wanted.iter().enumerate() {
            let earliest = cuts.last().map_or(1, |cut| cut + 1);
            let latest = self.moments() - (wanted.len() - done);
            cuts.push(nearest(&self.rows_before, rows).clamp(earliest, latest));
        }
        let block = |moment: &usize| cuts.partition_point(|cut| cut <= moment);
        self.moment_of.iter().map(block).collect()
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
