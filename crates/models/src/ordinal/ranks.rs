//! Which ranks a training set holds.

/// A rank without training rows takes no part in a fit, but keeps its place in the list.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranks {
    /// The positions of the ranks that have rows, ascending.
    pub present: Vec<usize>,
    /// The rows of each of those, each counted by its weight.
    pub counts: Vec<f64>,
    /// The length of the whole list.
    pub total: usize,
}

impl Ranks {
    /// Counts positions in a list of `total` ranks. NaN is a missing value.
    pub fn of(values: impl IntoIterator<Item = f64>, total: usize) -> Self {
        Self::weighted(values.into_iter().map(|value| (value, 1.0)), total)
    }

    /// The same for positions with their weights.
    pub fn weighted(rows: impl Iterator<Item = (f64, f64)>, total: usize) -> Self {
        let mut counts = vec![0.0; total];
        for (value, weight) in rows.filter(|(value, _)| !value.is_nan()) {
            counts[value as usize] += weight;
        }
        let present = (0..total).filter(|&rank| counts[rank] > 0.0).collect();
        counts.retain(|&count| count > 0.0);
        Self {
            present,
            counts,
            total,
        }
    }

    /// For each position in the whole list, how many present ranks lie below it: for a present
    /// rank, its row in the code matrix.
    pub fn index_of(&self) -> Vec<usize> {
        (0..self.total)
            .map(|rank| self.present.partition_point(|&other| other < rank))
            .collect()
    }

    /// The weight of a row of each present rank that makes the ranks count equally.
    pub fn balanced_weights(&self) -> Vec<f64> {
        let share = self.counts.iter().sum::<f64>() / self.counts.len() as f64;
        self.counts.iter().map(|&n| share / n).collect()
    }

    /// Whether a value that was read from a file fits a target with this many labels.
    pub fn validate(&self, labels: usize) -> bool {
        self.total == labels
            && self.present.last().is_some_and(|&last| last < labels)
            && self.present.is_sorted_by(|a, b| a < b)
            && self.counts.len() == self.present.len()
            && self.counts.iter().all(|&count| count > 0.0)
    }
}
