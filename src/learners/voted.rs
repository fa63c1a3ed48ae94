//! Binary tasks from a decomposition, and their vote.

use ndarray::Array2;

use super::linear::Readout;
use super::suits::needs_order;
use super::{Block, Fit, FitError, Key, Multitask, RankedRows, Size, Training, Unsuited};
use crate::data::{Dataset, TargetKind};
use crate::metrics::Prediction;
use crate::optim::{Tasks, sigmoid_in_place};
use crate::ordinal::distribution::{expectation, median, mode};
use crate::ordinal::{Ballot, Decomposition, Ranks, Voting};

const DECOMPOSITIONS: [(&str, Option<Decomposition>); 4] = [
    ("oaa", Some(Decomposition::OneAgainstAll)),
    ("oao", Some(Decomposition::OneAgainstOne)),
    ("threshold", Some(Decomposition::Threshold)),
    ("none", None),
];
const VOTINGS: [(&str, Voting); 3] = [
    ("standard", Voting::Standard),
    ("weighted", Voting::Weighted),
    ("posterior", Voting::Posterior),
];

pub fn keys<'a>(
    decomposition: &'a mut Option<Decomposition>,
    voting: &'a mut Voting,
) -> [Key<'a>; 2] {
    [
        Key::word("decomposition", decomposition, &DECOMPOSITIONS),
        Key::word("voting", voting, &VOTINGS),
    ]
}

pub fn check(decomposition: Decomposition, data: &Dataset) -> Result<(), Unsuited> {
    match decomposition {
        Decomposition::Threshold => needs_order(data),
        _ => Ok(()),
    }
}

/// About how many tasks there are, and in how many of them a row takes part.
pub fn task_counts(decomposition: Option<Decomposition>, size: Size) -> (f64, f64) {
    let ranks = size.outputs();
    match decomposition {
        Some(Decomposition::OneAgainstOne) => (ranks * (ranks - 1.0) / 2.0, ranks - 1.0),
        _ => (ranks, ranks),
    }
}

pub fn fit(
    learner: &Multitask,
    decomposition: Decomposition,
    training: &Training,
    gammas: &[f64],
) -> Vec<Result<Fit, FitError>> {
    let RankedRows {
        ranks,
        of_row,
        weights,
        ..
    } = training.ranked_rows(learner.decision.weights_rows());
    let ballot = Ballot::new(decomposition, ranks);
    let tasks = Tasks::from_code(
        of_row.len(),
        training.width(),
        |i, out| training.fill(i, out),
        &of_row,
        ballot.code().view(),
        Some(&weights),
    );
    learner.solve(&tasks, gammas, |map| (map, Readout::Votes(ballot.clone())))
}

/// `margins` are tasks by rows.
pub fn vote(ballot: &Ballot, margins: Array2<f64>, block: Block, kind: TargetKind) -> Prediction {
    let decision = block.decision;
    let kept_margins = (decision.voting == Voting::Standard).then(|| margins.clone());
    let mut chances = margins;
    sigmoid_in_place(chances.as_slice_memory_order_mut().expect("it is whole"));

    let scores_by_expectation = decision.voting == Voting::Posterior || kind == TargetKind::Class;
    let probabilities =
        (block.probabilities || scores_by_expectation).then(|| ballot.probabilities(&chances));
    let values = match (kept_margins, &probabilities) {
        (Some(margins), _) => ballot.standard(&margins, &chances),
        (None, Some(probabilities)) if decision.voting == Voting::Posterior => {
            posterior(&ballot.ranks, probabilities, decision.balanced, kind)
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

/// Scored by the expected position.
pub fn from_probabilities(
    ranks: &Ranks,
    probabilities: Array2<f64>,
    balanced: bool,
    kind: TargetKind,
) -> Prediction {
    let rows = probabilities.rows().into_iter();
    Prediction {
        values: posterior(ranks, &probabilities, balanced, kind),
        scores: rows.map(|row| expectation(row.iter().copied())).collect(),
        probabilities: Some(probabilities),
    }
}

/// The median rank or, where the labels have no order, the likeliest class.
fn posterior(
    ranks: &Ranks,
    probabilities: &Array2<f64>,
    balanced: bool,
    kind: TargetKind,
) -> Vec<f64> {
    let present = &ranks.present;
    let weights = match balanced {
        true => ranks.balanced_weights(),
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
