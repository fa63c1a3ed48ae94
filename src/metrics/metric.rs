//! What a metric is, and how it meets a data set.

use ndarray::{ArrayView1, ArrayView2};

use super::Prediction;
use crate::data::{Dataset, TargetKind};

#[derive(Debug)]
pub struct Metric {
    /// As written in specs and result files.
    pub name: &'static str,
    /// As written on an axis or above a table.
    pub title: &'static str,
    /// If so the best value is 0, and otherwise 1.
    pub lower_is_better: bool,
    pub(super) kinds: &'static [TargetKind],
    pub(super) formula: Formula,
}

/// A metric's definition, by what it reads. A result that is not finite means "undefined".
#[derive(Debug)]
pub(super) enum Formula {
    /// The predicted values or the ranking scores.
    Predictions(fn(&Sample) -> f64),
    /// The probabilities, rows by labels.
    Probabilities(fn(&Sample, ArrayView2<f64>) -> f64),
    /// Orthonormal bases of the learned subspace and the true one.
    Subspace(fn(ArrayView2<f64>, ArrayView2<f64>) -> f64),
}

/// The rows that are scored: at least one, and none with a missing target.
pub(super) struct Sample<'a> {
    pub truth: &'a [f64],
    pub values: &'a [f64],
    pub scores: &'a [f64],
    /// How many labels the target has, whether or not they occur here.
    pub labels: usize,
    /// The task of each row, for a data set with tasks.
    pub tasks: Option<&'a [usize]>,
}

impl Sample<'_> {
    /// The truth and the predicted value of each row.
    pub fn pairs(&self) -> impl Iterator<Item = (f64, f64)> {
        self.truth.iter().copied().zip(self.values.iter().copied())
    }

    pub fn mean(&self, terms: impl Iterator<Item = f64>) -> f64 {
        terms.sum::<f64>() / self.truth.len() as f64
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

impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Metric {
    pub fn suits(&self, kind: TargetKind) -> bool {
        self.kinds.contains(&kind)
    }

    /// Whether this target of this data set gets a row in the results.
    pub fn applies(&self, data: &Dataset, target: usize) -> bool {
        self.suits(data.targets[target].kind) && (self.tunes() || data.true_subspace.is_some())
    }

    /// Whether inner folds may choose by it: the true subspace is not theirs to know.
    pub fn tunes(&self) -> bool {
        !matches!(self.formula, Formula::Subspace(_))
    }

    pub fn needs_probabilities(&self) -> bool {
        matches!(self.formula, Formula::Probabilities(_))
    }

    /// Scores a prediction of `rows`, leaving out those whose target is missing.
    pub fn score(
        &self,
        data: &Dataset,
        target: usize,
        rows: &[usize],
        prediction: &Prediction,
    ) -> Option<f64> {
        let column = &data.targets[target];
        if !self.suits(column.kind) || rows.is_empty() {
            return None;
        }
        let truth: Vec<f64> = rows.iter().map(|&row| column.values[row]).collect();
        if truth.iter().any(|value| value.is_nan()) {
            let known: Vec<usize> = (0..rows.len()).filter(|&i| !truth[i].is_nan()).collect();
            let rows: Vec<usize> = known.iter().map(|&i| rows[i]).collect();
            return self.score(data, target, &rows, &prediction.select(&known));
        }
        let tasks: Option<Vec<usize>> = (data.tasks.as_ref())
            .map(|groups| rows.iter().map(|&row| groups.of_row[row]).collect());
        let sample = Sample {
            truth: &truth,
            values: &prediction.values,
            scores: &prediction.scores,
            labels: column.labels.len(),
            tasks: tasks.as_deref(),
        };
        let value = match self.formula {
            Formula::Predictions(formula) => formula(&sample),
            Formula::Probabilities(formula) => {
                formula(&sample, prediction.probabilities.as_ref()?.view())
            }
            Formula::Subspace(_) => return None,
        };
        value.is_finite().then_some(value)
    }

    /// Scores learned features, columns by dimensions. `None` for a metric of predictions.
    pub fn score_subspace(&self, data: &Dataset, learned: ArrayView2<f64>) -> Option<f64> {
        match (&self.formula, &data.true_subspace) {
            (Formula::Subspace(formula), Some(truth)) => Some(formula(learned, truth.view())),
            _ => None,
        }
    }
}
