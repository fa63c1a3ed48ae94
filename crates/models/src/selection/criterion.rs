//! What inner folds measure, and which candidate wins.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::contract::Settings;
use crate::data::Dataset;
use crate::metrics;
use crate::metrics::{Metric, Prediction};

/// The relative tolerance within which mean scores are tied.
const TIE: f64 = 1e-12;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub folds: usize,
    /// A target that it does not apply to is tuned on the usual loss of its kind.
    pub metric: &'static Metric,
}

impl Default for Tuning {
    fn default() -> Self {
        let metric = metrics::find("mae").expect("it is in the table");
        Self { folds: 3, metric }
    }
}

/// A candidate's scores on one fold.
#[derive(Clone, Copy, Debug)]
pub struct Scores {
    pub wanted: Option<f64>,
    /// The score by the closest metric that needs no probabilities.
    pub fallback: Option<f64>,
    /// The wanted metric needs probabilities, and the candidate has none.
    pub needs_fallback: bool,
}

/// A metric for each target.
pub struct Criterion<'a> {
    data: &'a Dataset,
    metrics: Vec<&'static Metric>,
}

impl<'a> Criterion<'a> {
    pub fn new(data: &'a Dataset, wanted: &'static Metric) -> Self {
        // Another data set's costs must not change how one of queries is tuned.
        let usual = metrics::find(metrics::DEFAULT_FOR_QUERIES).filter(|_| wanted.needs_costs());
        let metrics = data.targets.iter().enumerate().map(|(at, target)| {
            let suited = [wanted]
                .into_iter()
                .chain(usual.filter(|usual| usual.applies_unasked(data, at)))
                .find(|m| m.applies(data, at));
            suited.unwrap_or_else(|| metrics::loss_for(target.kind))
        });
        Self {
            data,
            metrics: metrics.collect(),
        }
    }

    pub fn needs_probabilities(&self) -> bool {
        self.metrics
            .iter()
            .any(|metric| metric.needs_probabilities())
    }

    pub fn scores(&self, rows: &[usize], predictions: &[Prediction]) -> Scores {
        let mut predictions = Cow::Borrowed(predictions);
        if self.data.queries.is_some() && !self.data.relevance.is_empty() {
            metrics::score_by_given_gains(predictions.to_mut(), &self.data.relevance);
        }
        let predictions = &*predictions;
        let wanted = self.score(rows, predictions, |metric| metric);
        let mut pairs = self.metrics.iter().zip(predictions);
        Scores {
            wanted,
            fallback: match self.needs_probabilities() {
                true => self.score(rows, predictions, fallback),
                false => wanted,
            },
            needs_fallback: pairs.any(|(metric, prediction)| {
                metric.needs_probabilities() && prediction.probabilities.is_none()
            }),
        }
    }

    /// One target's score; for several, the geometric mean of their losses, in which no target's
    /// units can outweigh another's.
    fn score(
        &self,
        rows: &[usize],
        predictions: &[Prediction],
        metric: fn(&'static Metric) -> &'static Metric,
    ) -> Option<f64> {
        let of_target = |target: usize| {
            metric(self.metrics[target]).score(self.data, target, rows, &predictions[target])
        };
        if self.metrics.len() == 1 {
            return of_target(0);
        }
        let log_loss = |target: usize| {
            let loss = self.metrics[target].as_loss(of_target(target)?);
            Some(loss.max(f64::MIN_POSITIVE).ln())
        };
        mean((0..self.metrics.len()).filter_map(log_loss)).map(f64::exp)
    }

    /// The position of the winner among `eligible`. Without any score, the tie rule decides.
    pub fn choose(
        &self,
        candidates: &[Settings],
        scores: &[Option<f64>],
        eligible: &[usize],
    ) -> Option<usize> {
        let loss = |i: usize| match (scores[i], self.metrics.as_slice()) {
            (None, _) => f64::INFINITY,
            (Some(score), [metric]) => metric.as_loss(score),
            (Some(loss), _) => loss,
        };
        let least = eligible.iter().map(|&i| loss(i)).reduce(f64::min)?;
        let tied = eligible
            .iter()
            .filter(|&&i| loss(i) <= least + TIE * least.abs());
        tied.copied()
            .min_by(|&a, &b| simpler(&candidates[a], &candidates[b]))
    }
}

/// A learner without probabilities is certain of its answer, and the rps of that is its MAE.
fn fallback(metric: &'static Metric) -> &'static Metric {
    let name = match metric.name {
        _ if !metric.needs_probabilities() => return metric,
        "rank-rmse" => return metric,
        "rps" | "rank-log-loss" => "mae",
        "auc" => "accuracy",
        _ => "mze",
    };
    metrics::find(name).expect("it is in the table")
}

/// The strongest penalty comes first, then the smoothest kernel, then the fewest landmarks.
fn simpler(a: &Settings, b: &Settings) -> Ordering {
    let flexibility = |settings: &Settings| {
        let rbf = settings
            .preprocessing()
            .and_then(|preprocessing| preprocessing.rbf);
        let rbf = rbf.map(|rbf| (rbf.width, rbf.landmarks));
        (-settings.gamma().unwrap_or(0.0), rbf)
    };
    (flexibility(a).partial_cmp(&flexibility(b))).unwrap_or(Ordering::Equal)
}

pub fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
