//! Where one method stands in a field of rivals, such as the methods of a published table.

use crate::scores::Measure;
use crate::stats;

/// The method comes first in each list, then its rivals.
pub struct Standing {
    pub mean_ranks: Vec<f64>,
    /// Standard errors across the data sets.
    pub errors: Vec<Option<f64>>,
    /// On how many data sets the method alone is the best.
    pub firsts: usize,
}

impl Standing {
    /// `rows` has a figure of the method and of one rival or more for each data set.
    pub fn new(measure: &Measure, rows: &[Vec<f64>]) -> Option<Self> {
        let ranks: Vec<Vec<f64>> = rows.iter().map(|row| measure.ranks(row)).collect();
        let columns: Vec<Vec<f64>> = (0..rows.first()?.len())
            .map(|i| ranks.iter().map(|row| row[i]).collect())
            .collect();
        Some(Self {
            // Sums of ranks are exact, so equal standings compare as equal.
            mean_ranks: columns
                .iter()
                .map(|column| column.iter().sum::<f64>() / rows.len() as f64)
                .collect(),
            errors: columns
                .iter()
                .map(|column| stats::standard_error(column))
                .collect(),
            firsts: columns[0].iter().filter(|&&rank| rank == 1.0).count(),
        })
    }

    pub fn best_rival(&self) -> usize {
        let rivals = 1..self.mean_ranks.len();
        rivals
            .min_by(|&a, &b| self.mean_ranks[a].total_cmp(&self.mean_ranks[b]))
            .expect("there is a rival")
    }
}
