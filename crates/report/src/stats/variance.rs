//! How much of the spread between fits is due to their seeds, and how much to their splits.

use super::describe::{mean, sd};

/// The variance components of a one-way model with random effects.
#[derive(Debug, PartialEq)]
pub struct VarianceComponents {
    /// Between the seeds of one split.
    pub seeds: f64,
    /// Between splits, less what their seeds explain. `None` with one split.
    pub splits: Option<f64>,
}

impl VarianceComponents {
    /// From the scores of each split. `None` unless some split has several.
    pub fn of(splits: &[Vec<f64>]) -> Option<Self> {
        let variances = Vec::from_iter(splits.iter().map(|one| sd(one).map_or(0.0, |sd| sd * sd)));
        splits.iter().find(|one| one.len() > 1)?;
        let pairs = variances.iter().zip(splits);
        let of_means = Vec::from_iter(pairs.map(|(variance, one)| variance / one.len() as f64));
        let explained = mean(&of_means)?;
        let means = Vec::from_iter(splits.iter().filter_map(|one| mean(one)));
        Some(Self {
            seeds: mean(&variances)?,
            splits: sd(&means).map(|sd| (sd * sd - explained).max(0.0)),
        })
    }

    /// Of the variance of a single fit's score.
    pub fn share_of_seeds(&self) -> Option<f64> {
        Some(self.seeds / (self.seeds + self.splits?)).filter(|share| share.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_are_those_of_the_analysis_of_variance() {
        // The mean squares are 2 within and 32 between, so the splits' part is (32 - 2) / 2.
        let parts = VarianceComponents::of(&[vec![0.0, 2.0], vec![4.0, 6.0], vec![8.0, 10.0]]);
        assert!((parts.unwrap().share_of_seeds().unwrap() - 2.0 / 17.0).abs() < 1e-12);
        assert_eq!(VarianceComponents::of(&[vec![0.0], vec![1.0]]), None);
    }
}
