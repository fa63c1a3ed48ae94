//! Binary tasks from a decomposition, and their vote.

use ndarray::Array2;

use super::linear::Readout;
use super::registry::needs_order;
use super::{Decision, Fit, FitError, Settings, Training, multitask};
use crate::data::{Dataset, TargetKind};
use crate::metrics::Prediction;
use crate::optim::{Tasks, sigmoid_in_place};
use crate::ordinal::distribution::{expectation, median, mode};
use crate::ordinal::{Ballot, Decomposition, Voting};

pub fn check(settings: &Settings, data: &Dataset) -> Result<(), String> {
    match settings.decomposition {
        Some(Decomposition::Threshold) => needs_order(settings, data),
        _ => Ok(()),
    }
}

pub fn fit(training: &Training, path: &[Settings]) -> Vec<Result<Fit, FitError>> {
    let (ranks, of_row) = training.ranked_rows();
    let weights = path[0].weights_rows().then(|| ranks.balanced_weights());
    let decomposition = path[0].decomposition;
    let ballot = Ballot::new(decomposition.unwrap_or(Decomposition::OneAgainstOne), ranks);
    let tasks = Tasks::from_code(
        of_row.len(),
        training.width(),
        |i, out| training.fill(i, out),
        &of_row,
        ballot.code().view(),
        weights.as_deref(),
    );
    multitask::solve(&tasks, path, |map| (map, Readout::Votes(ballot.clone())))
}

/// `margins` are tasks by rows.
pub fn vote(
    ballot: &Ballot,
    margins: Array2<f64>,
    decision: Decision,
    kind: TargetKind,
) -> Prediction {
    let kept_margins = (decision.voting == Voting::Standard).then(|| margins.clone());
    let mut chances = margins;
    sigmoid_in_place(chances.as_slice_memory_order_mut().expect("it is whole"));

    let scores_by_expectation = decision.voting == Voting::Posterior || kind == TargetKind::Class;
    let probabilities =
        (decision.probabilities || scores_by_expectation).then(|| ballot.probabilities(&chances));
    let values = match (kept_margins, &probabilities) {
        (Some(margins), _) => ballot.standard(&margins, &chances),
        (None, Some(probabilities)) if decision.voting == Voting::Posterior => {
            posterior(ballot, probabilities, decision.balanced, kind)
        }
        _ => ballot.weighted(&chances),
    };
    let scores = match &probabilities {
        Some(probabilities) if scores_by_expectation => (probabilities.rows().into_iter())
            .map(|row| expectation(row.iter().copied()))
            .collect(),
        _ => values.clone(),
    };
    Prediction {
        values,
        scores,
        probabilities,
    }
}

/// The median rank or, where the labels have no order, the likeliest class.
fn posterior(
    ballot: &Ballot,
    probabilities: &Array2<f64>,
    balanced: bool,
    kind: TargetKind,
) -> Vec<f64> {
    let present = &ballot.ranks.present;
    let weights = match balanced {
        true => ballot.ranks.balanced_weights(),
        false => vec![1.0; present.len()],
    };
    let decide = |row: ndarray::ArrayView1<f64>| {
        let masses = present.iter().zip(&weights).map(|(&rank, w)| row[rank] * w);
        let index = match kind {
            TargetKind::Class => mode(masses),
            _ => median(masses),
        };
        present[index] as f64
    };
    probabilities.rows().into_iter().map(decide).collect()
}
