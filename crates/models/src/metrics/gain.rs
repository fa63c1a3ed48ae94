//! The gain and the relevance of items that are ranked within a query.

use super::prediction::Prediction;
use crate::data::{Dataset, Relevance, Target, TargetKind};

/// What a metric of queries reads of each item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelevanceKind {
    Gain,
    /// 1 if it is relevant, and else 0.
    Relevance,
}

/// The gain of each label: 2^position - 1, which for two classes is 0 or 1. `None` for more
/// classes, which have no order, and for a real target, whose values are their own gains.
fn usual_gains(kind: TargetKind, labels: usize) -> Option<Vec<f64>> {
    let is_ordered = kind == TargetKind::Ordinal || (kind == TargetKind::Class && labels <= 2);
    is_ordered.then(|| (0..labels as i32).map(|at| 2f64.powi(at) - 1.0).collect())
}

impl Prediction {
    /// Makes the score the expected gain, where there are probabilities and their labels have gains.
    pub fn score_by_expected_gain(&mut self, kind: TargetKind) {
        let labels = self.probabilities.as_ref().map(|all| all.ncols());
        if let Some(gains) = labels.and_then(|labels| usual_gains(kind, labels)) {
            self.score_by(&gains);
        }
    }

    fn score_by(&mut self, gains: &[f64]) {
        let rows = self.probabilities.iter().flat_map(|all| all.rows());
        for (score, row) in self.scores.iter_mut().zip(rows) {
            *score = gains.iter().zip(row).map(|(gain, p)| gain * p).sum();
        }
    }
}

/// Takes the expectation of a user's own gains in place of the usual ones, target by target.
pub fn score_by_given_gains(predictions: &mut [Prediction], relevance: &[Relevance]) {
    for (prediction, given) in predictions.iter_mut().zip(relevance) {
        given
            .gains
            .iter()
            .for_each(|gains| prediction.score_by(gains));
    }
}

/// The gain or the relevance of a row, which is NaN where the target is missing.
pub(super) fn of_rows(
    data: &Dataset,
    at: usize,
    measure: RelevanceKind,
) -> Option<impl Fn(usize) -> f64> {
    let target = &data.targets[at];
    let Relevance { gains, least } = data.relevance.get(at).cloned().unwrap_or_default();
    let gains = gains.or_else(|| usual_gains(target.kind, target.labels.len()));
    let is_defined = gains.is_some() || target.kind == TargetKind::Real;
    is_defined.then_some(move |row: usize| {
        let value = target.values[row];
        let gain = || gains.as_ref().map_or(value, |gains| gains[value as usize]);
        match measure {
            _ if value.is_nan() || value < 0.0 => value,
            RelevanceKind::Gain => gain(),
            RelevanceKind::Relevance => {
                f64::from(least.map_or(gain() > 0.0, |least| value >= least))
            }
        }
    })
}

pub(super) fn has_gains(data: &Dataset, target: usize) -> bool {
    of_rows(data, target, RelevanceKind::Gain).is_some()
        && first_negative_gain(&data.targets[target]).is_none()
}

/// The first row whose value cannot be a gain.
pub fn first_negative_gain(target: &Target) -> Option<usize> {
    target.values.iter().position(|&value| value < 0.0)
}

/// How much there is to rank in a data set's queries.
#[derive(Debug, PartialEq)]
pub struct QueryCounts {
    pub queries: usize,
    /// Queries with no relevant item, which are left out of every mean.
    pub empty: usize,
    /// The other queries whose items are all tied, so that any order is right.
    pub all_tied: usize,
    /// The share of the rows that are relevant, or have a gain.
    pub relevant_share: f64,
}

impl QueryCounts {
    pub fn of(data: &Dataset, target: usize, measure: RelevanceKind) -> Option<Self> {
        let queries = data.ranked_lists()?;
        let measure = of_rows(data, target, measure)?;
        let mut ranges = vec![(f64::INFINITY, 0.0f64); queries.names.len()];
        let (mut rows, mut worthy) = (0.0, 0.0);
        for (row, &query) in queries.of_row.iter().enumerate() {
            let (value, (least, most)) = (measure(row), ranges[query]);
            ranges[query] = (least.min(value), most.max(value));
            rows += f64::from(!value.is_nan());
            worthy += f64::from(value > 0.0);
        }
        Some(Self {
            queries: ranges.len(),
            empty: ranges.iter().filter(|range| range.1 == 0.0).count(),
            all_tied: ranges
                .iter()
                .filter(|&&(least, most)| most > 0.0 && least == most)
                .count(),
            relevant_share: worthy / rows,
        })
    }
}
