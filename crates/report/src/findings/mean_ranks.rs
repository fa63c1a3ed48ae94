//! The mean rank of one method among others, such as those of a published table.

use crate::scores::Measure;
use crate::stats;

/// The method comes first in each list, then the others.
pub struct MeanRanks {
    pub mean_ranks: Vec<f64>,
    /// Standard errors across the data sets.
    pub errors: Vec<Option<f64>>,
    /// On how many data sets the method alone is the best.
    pub firsts: usize,
}

impl MeanRanks {
    /// `rows` has a score of the method and of at least one other for each data set.
    pub fn new(measure: &Measure, rows: &[Vec<f64>]) -> Option<Self> {
        let ranks: Vec<Vec<f64>> = rows.iter().map(|row| measure.ranks(row)).collect();
        let columns: Vec<Vec<f64>> = (0..rows.first()?.len())
            .map(|i| ranks.iter().map(|row| row[i]).collect())
            .collect();
        Some(Self {
            // Sums of ranks are exact, so equal mean ranks compare as equal.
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

    pub fn best_other(&self) -> usize {
        let others = 1..self.mean_ranks.len();
        others
            .min_by(|&a, &b| self.mean_ranks[a].total_cmp(&self.mean_ranks[b]))
            .expect("there is another method")
    }
}
