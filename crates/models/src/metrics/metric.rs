//! What a metric is, and how it is applied to a data set.

use ndarray::ArrayView2;

use super::gain::RelevanceKind;
use super::prediction::Prediction;
use super::queries::{Item, QueryScore};
use super::sample::ScoredRows;
use super::{gain, queries};
use crate::data::{Costs, Dataset, TargetKind, TargetShape};
use crate::ordinal::distribution::expectation;

#[derive(Debug)]
pub struct Metric {
    /// As written in specs and result files.
    pub name: &'static str,
    /// As written on an axis or above a table.
    pub title: &'static str,
    /// If so the best value is 0, and otherwise 1.
    pub lower_is_better: bool,
    /// Whether it is a weighted mean over rows or queries, so that small test folds do not bias it.
    pub is_mean: bool,
    pub(super) kinds: &'static [TargetKind],
    pub(super) formula: Definition,
}

/// A metric's definition, by what it reads. A result that is not finite means "undefined".
#[derive(Clone, Copy, Debug)]
pub(super) enum Definition {
    /// The predicted values or the ranking scores.
    Predictions(fn(&ScoredRows) -> f64),
    /// Each row's expected position, which without probabilities is the predicted one.
    Expected(fn(&ScoredRows) -> f64),
    /// The predicted labels, and the data set's costs.
    Costed(fn(&ScoredRows, &Costs) -> f64),
    /// Each row's lowest and highest value, in ranges of this coverage.
    Ranges(fn(&ScoredRows, &[[f64; 2]]) -> f64, f64),
    /// The probabilities, rows by labels.
    Probabilities(fn(&ScoredRows, ArrayView2<f64>) -> f64),
    /// The scores if there are two labels, and else the probabilities.
    Separation(
        fn(&ScoredRows) -> f64,
        fn(&ScoredRows, ArrayView2<f64>) -> f64,
    ),
    /// One query's items from the highest score down, how many places count, and what it reads of each.
    Queries(fn(&[Item], usize) -> f64, usize, RelevanceKind),
    /// Orthonormal bases of the learned subspace and the true one.
    Subspace(fn(ArrayView2<f64>, ArrayView2<f64>) -> f64),
}

impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Metric {
    pub fn supports(&self, kind: TargetKind) -> bool {
        self.kinds.contains(&kind)
    }

    /// Whether this target of this data set gets a row in the results.
    pub fn applies(&self, data: &Dataset, target: usize) -> bool {
        let shape = TargetShape::all(data)[target];
        self.supports(shape.kind)
            && match self.formula {
                Definition::Costed(_) => data.costs.is_some(),
                Definition::Ranges(..) => shape.is_ordered(),
                Definition::Subspace(_) => data.true_subspace.is_some(),
                Definition::Queries(..) => {
                    data.ranked_lists().is_some() && gain::has_gains(data, target)
                }
                _ => true,
            }
    }

    /// Whether it may tune or judge this target unasked. A metric of a user's list may not: it
    /// depends on the list's length, which differs between inner folds, test rows and new rows.
    pub fn applies_unasked(&self, data: &Dataset, target: usize) -> bool {
        self.applies(data, target) && (!self.needs_queries() || data.queries.is_some())
    }

    /// Whether it is a mean over queries, not over rows.
    pub fn needs_queries(&self) -> bool {
        matches!(self.formula, Definition::Queries(..))
    }

    /// What it reads of the items of a query, if it is of queries.
    pub fn relevance_kind(&self) -> Option<RelevanceKind> {
        match self.formula {
            Definition::Queries(.., measure) => Some(measure),
            _ => None,
        }
    }

    pub fn needs_costs(&self) -> bool {
        matches!(self.formula, Definition::Costed(_))
    }

    /// The coverage of the ranges that it measures, if it does.
    pub fn coverage(&self) -> Option<f64> {
        match self.formula {
            Definition::Ranges(_, coverage) => Some(coverage),
            _ => None,
        }
    }

    /// Whether it is a figure of the test rows, and not of the model itself.
    pub fn scores_rows(&self) -> bool {
        !matches!(self.formula, Definition::Subspace(_))
    }

    /// Whether inner folds may choose by it: they know neither the true subspace nor a calibration.
    pub fn can_tune(&self) -> bool {
        self.scores_rows() && self.coverage().is_none()
    }

    /// A score on a scale where 0 is best.
    pub fn as_loss(&self, score: f64) -> f64 {
        if self.lower_is_better {
            score
        } else {
            1.0 - score
        }
    }

    /// The least and the greatest value that it can take.
    pub fn bounds(&self) -> (f64, f64) {
        match self.name {
            "mze" => (0.0, 1.0),
            "qwk" | "kendall" | "spearman" => (-1.0, 1.0),
            "r2" | "explained-variance" => (f64::NEG_INFINITY, 1.0),
            _ if self.lower_is_better => (0.0, f64::INFINITY),
            _ => (0.0, 1.0),
        }
    }

    /// Whether it is a share of pairs of rows, which a few rows estimate without bias.
    pub fn counts_pairs(&self) -> bool {
        matches!(self.name, "c-index" | "m-auc" | "auc" | "kendall")
    }

    pub fn needs_probabilities(&self) -> bool {
        matches!(
            self.formula,
            Definition::Probabilities(_) | Definition::Separation(..) | Definition::Expected(_)
        )
    }

    /// Scores a prediction of `rows`, leaving out those whose target is missing or whose weight is 0.
    pub fn score(
        &self,
        data: &Dataset,
        target: usize,
        rows: &[usize],
        prediction: &Prediction,
    ) -> Option<f64> {
        let column = &data.targets[target];
        if !self.supports(column.kind) || rows.is_empty() {
            return None;
        }
        if self.needs_queries() {
            return queries::mean(&self.by_query(data, target, rows, prediction)?);
        }
        let truth: Vec<f64> = rows.iter().map(|&row| column.values[row]).collect();
        let weights: Option<Vec<f64>> = data.weights.as_ref().map(|weights| {
            // In units of the largest, so that no pair's weight overflows.
            let of_rows = rows.iter().map(|&row| weights[row]);
            let unit = of_rows.clone().fold(f64::MIN_POSITIVE, f64::max);
            of_rows.map(|weight| weight / unit).collect()
        });
        if truth.iter().any(|value| value.is_nan()) || weights.iter().any(|w| w.contains(&0.0)) {
            let counts = |&i: &usize| !truth[i].is_nan() && weights.iter().all(|w| w[i] > 0.0);
            let known: Vec<usize> = (0..rows.len()).filter(counts).collect();
            let rows: Vec<usize> = known.iter().map(|&i| rows[i]).collect();
            return self.score(data, target, &rows, &prediction.select(&known));
        }
        let tasks: Option<Vec<usize>> =
            (data.tasks.as_ref()).map(|tasks| rows.iter().map(|&row| tasks.of_row[row]).collect());
        let sample = ScoredRows {
            truth: &truth,
            values: &prediction.values,
            scores: &prediction.scores,
            labels: column.labels.len(),
            tasks: tasks.as_deref(),
            weights: weights.as_deref(),
        };
        let value = match self.formula {
            Definition::Predictions(formula) => formula(&sample),
            Definition::Expected(formula) => match &prediction.probabilities {
                Some(all) => {
                    let rows = all.rows().into_iter();
                    let values = &Vec::from_iter(rows.map(|row| expectation(row.iter().copied())));
                    formula(&ScoredRows { values, ..sample })
                }
                None => formula(&sample),
            },
            Definition::Costed(formula) => formula(&sample, data.costs.as_ref()?),
            Definition::Ranges(formula, coverage) => {
                formula(&sample, &prediction.ranges(coverage)?)
            }
            // Probabilities near 0 and 1 round to ties that the scores do not have.
            Definition::Separation(formula, _) if sample.labels == 2 => formula(&sample),
            Definition::Probabilities(formula) | Definition::Separation(_, formula) => {
                formula(&sample, prediction.probabilities.as_ref()?.view())
            }
            Definition::Queries(..) | Definition::Subspace(_) => return None,
        };
        value.is_finite().then_some(value)
    }

    /// For a metric of queries, the terms of [`Self::score`], which is their weighted mean: one
    /// for each query among `rows` that has some gain and some weight, in ascending order.
    pub fn by_query(
        &self,
        data: &Dataset,
        target: usize,
        rows: &[usize],
        prediction: &Prediction,
    ) -> Option<Vec<QueryScore>> {
        let Definition::Queries(formula, places, measure) = self.formula else {
            return None;
        };
        let formula = |items: &[Item]| formula(items, places);
        queries::score_each(data, target, rows, &prediction.scores, measure, formula)
    }

    /// Scores learned features, columns by dimensions. `None` for a metric of predictions.
    pub fn score_subspace(&self, data: &Dataset, learned: ArrayView2<f64>) -> Option<f64> {
        match (&self.formula, &data.true_subspace) {
            (Definition::Subspace(formula), Some(truth)) => Some(formula(learned, truth.view())),
            _ => None,
        }
    }
}
