//! What an item is worth when it is ranked within a query.

use super::prediction::Prediction;
use crate::data::{Dataset, Target, TargetKind};

/// The gain of each label: 2^position - 1, which for two classes is 0 or 1. `None` for more
/// classes, which have no order, and for a real target, whose values are their own gains.
pub fn gains(kind: TargetKind, labels: usize) -> Option<Vec<f64>> {
    let is_ordered = kind == TargetKind::Ordinal || (kind == TargetKind::Class && labels <= 2);
    is_ordered.then(|| (0..labels as i32).map(|at| 2f64.powi(at) - 1.0).collect())
}

/// The mean of `gains` under the probabilities of their labels.
pub fn expected_gain(gains: &[f64], probabilities: impl IntoIterator<Item = f64>) -> f64 {
    gains
        .iter()
        .zip(probabilities)
        .map(|(gain, p)| gain * p)
        .sum()
}

impl Prediction {
    /// Makes the score the expected gain, where there are probabilities and their labels have gains.
    pub fn score_by_expected_gain(&mut self, kind: TargetKind) {
        if let Some(probabilities) = &self.probabilities
            && let Some(gains) = gains(kind, probabilities.ncols())
        {
            for (score, row) in self.scores.iter_mut().zip(probabilities.rows()) {
                *score = expected_gain(&gains, row.iter().copied());
            }
        }
    }
}

/// The gain of a row, which is NaN where the target is missing.
pub(super) fn of_rows(target: &Target) -> Option<impl Fn(usize) -> f64> {
    let gains = gains(target.kind, target.labels.len());
    let is_defined = gains.is_some() || target.kind == TargetKind::Real;
    is_defined.then_some(move |row: usize| match (&gains, target.values[row]) {
        (Some(gains), label) if !label.is_nan() => gains[label as usize],
        (_, value) => value,
    })
}

pub(super) fn has_gains(target: &Target) -> bool {
    of_rows(target).is_some() && first_negative_gain(target).is_none()
}

/// The first row whose value cannot be a gain.
pub fn first_negative_gain(target: &Target) -> Option<usize> {
    target.values.iter().position(|&value| value < 0.0)
}

/// How many queries have no item with a gain, and so are left out of every mean.
pub fn queries_without_gain(data: &Dataset, target: usize) -> usize {
    let (Some(queries), Some(gain)) = (&data.queries, of_rows(&data.targets[target])) else {
        return 0;
    };
    let mut has_gain = vec![false; queries.names.len()];
    for (row, &query) in queries.of_row.iter().enumerate() {
        has_gain[query] |= gain(row) > 0.0;
    }
    has_gain.into_iter().filter(|&has| !has).count()
}
