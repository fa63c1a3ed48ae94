//! The rule on rare values: which labels, words and task names a model may hold.

use super::dataset::Dataset;
use super::frame::{FEW_LABELS, LEAST_ROWS};
use super::split::linked_rows;

/// In a column of few labels, one that this many rows have is no one person's, even in one group.
const COMMON_ROWS: usize = 50;

/// The rows that have a value, and the first few units among them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Support {
    pub rows: usize,
    units: [u32; LEAST_ROWS],
    unit_count: u8,
}

impl Support {
    fn add_unit(&mut self, unit: u32) {
        let count = usize::from(self.unit_count);
        if count < LEAST_ROWS && !self.units[..count].contains(&unit) {
            self.units[count] = unit;
            self.unit_count += 1;
        }
    }

    /// Adds that of other rows.
    pub fn merge(&mut self, other: &Self) {
        self.rows += other.rows;
        let units = &other.units[..other.unit_count.into()];
        units.iter().for_each(|&unit| self.add_unit(unit));
    }
}

/// A value may be stored if three separate units have it. A unit is a group, a set of copies, or
/// else a row.
pub struct MinSupport {
    /// For each training row, the position of the first row of its unit.
    pub units: Vec<usize>,
    /// With only one or two units, what all of them have in three rows singles none of them out.
    least_units: u8,
}

impl MinSupport {
    pub fn new(data: &Dataset, rows: &[usize]) -> Self {
        linked_rows(data, rows).map_or_else(|| Self::of_rows(rows.len()), Self::of_units)
    }

    /// For rows that are each a unit.
    pub fn of_rows(count: usize) -> Self {
        Self::of_units((0..count).collect())
    }

    fn of_units(units: Vec<usize>) -> Self {
        let mut all = Support::default();
        units.iter().for_each(|&unit| all.add_unit(unit as u32));
        Self {
            units,
            least_units: all.unit_count,
        }
    }

    /// The support of each of `count` values, from the value of each training row.
    pub fn count(&self, count: usize, values: impl Iterator<Item = Option<usize>>) -> Vec<Support> {
        let mut supports = vec![Support::default(); count];
        for (value, &unit) in values.zip(&self.units) {
            if let Some(value) = value {
                supports[value].rows += 1;
                supports[value].add_unit(unit as u32);
            }
        }
        supports
    }

    pub fn allows(&self, support: &Support) -> bool {
        support.rows >= LEAST_ROWS && support.unit_count >= self.least_units
    }

    /// The same for a whole cell, in a column of so many `labels`.
    pub fn allows_label(&self, support: &Support, labels: usize) -> bool {
        self.allows(support) || (labels <= FEW_LABELS && support.rows >= COMMON_ROWS)
    }
}

impl Dataset {
    /// For each task, whether it is too rare among `rows` for a saved model to hold it.
    pub fn rare_tasks(&self, rows: &[usize]) -> Vec<bool> {
        let Some(tasks) = &self.tasks else {
            return Vec::new();
        };
        let (rule, count) = (MinSupport::new(self, rows), tasks.names.len());
        let supports = rule.count(count, rows.iter().map(|&row| Some(tasks.of_row[row])));
        let is_rare = |support| !rule.allows_label(support, count);
        supports.iter().map(is_rare).collect()
    }
}
