//! Binary tasks from a decomposition, and their vote.

use super::predictor::Readout;
use super::solve::PathProblem;
use crate::contract::requirements::needs_order;
use crate::contract::{Fit, FitError, Key, RankedRows, Size, Training, Unsupported};
use crate::convex::Tasks;
use crate::data::Dataset;
use crate::ordinal::{CodeMatrix, Decomposition, Voting};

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

pub fn check(decomposition: Decomposition, data: &Dataset) -> Result<(), Unsupported> {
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
    solve: PathProblem,
    decomposition: Decomposition,
    training: &Training,
    weighs_ranks: bool,
) -> Vec<Result<Fit, FitError>> {
    let RankedRows {
        ranks,
        of_row,
        weights,
        ..
    } = training.ranked_rows(weighs_ranks);
    let code_matrix = CodeMatrix::new(decomposition, ranks);
    let tasks = Tasks::from_code(
        of_row.len(),
        training.width(),
        |i, out| training.fill(i, out),
        &of_row,
        code_matrix.code().view(),
        Some(&weights),
    );
    solve.along_path(&tasks, |map| (map, Readout::Votes(code_matrix.clone())))
}
