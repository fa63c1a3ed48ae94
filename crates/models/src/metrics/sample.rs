//! The rows that a metric scores.

use ndarray::{ArrayView1, ArrayView2};

/// At least one row, and none with a missing target or without weight.
pub(super) struct ScoredRows<'a> {
    pub truth: &'a [f64],
    pub values: &'a [f64],
    pub scores: &'a [f64],
    /// How many labels the target has, whether or not they occur here.
    pub labels: usize,
    /// The task of each row, for a data set with tasks.
    pub tasks: Option<&'a [usize]>,
    /// In any unit, since no metric changes when every row is repeated.
    pub weights: Option<&'a [f64]>,
}

impl ScoredRows<'_> {
    /// The truth and the predicted value of each row.
    pub fn pairs(&self) -> impl Iterator<Item = (f64, f64)> {
        self.truth.iter().copied().zip(self.values.iter().copied())
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    pub fn total_weight(&self) -> f64 {
        (self.weights).map_or(self.truth.len() as f64, |weights| weights.iter().sum())
    }

    /// The weighted sum of a term for each row.
    pub fn sum(&self, terms: impl Iterator<Item = f64>) -> f64 {
        match self.weights {
            None => terms.sum(),
            Some(weights) => terms.zip(weights).map(|(term, weight)| term * weight).sum(),
        }
    }

    pub fn mean(&self, terms: impl Iterator<Item = f64>) -> f64 {
        self.sum(terms) / self.total_weight()
    }

    /// The mean over the rows of a function of the true label and the probabilities.
    pub fn mean_over(
        &self,
        probabilities: ArrayView2<f64>,
        term: impl Fn(usize, ArrayView1<f64>) -> f64,
    ) -> f64 {
        let rows = self.truth.iter().zip(probabilities.rows());
        self.mean(rows.map(|(&label, row)| term(label as usize, row)))
    }
}
