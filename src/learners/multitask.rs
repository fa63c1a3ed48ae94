//! `single-task`, `mtl-feat` and `mtl-select`: one solver, three penalties.

use super::linear::{Linear, Readout};
use super::registry::only_kind;
use super::training::gammas;
use super::{Fit, FitError, Learner, Settings, Training, grouped, voted};
use crate::data::{Dataset, TargetKind};
use crate::features::Affine;
use crate::optim::{self, Options, Penalty, Tasks};

/// The tasks are groups of rows or, failing those, a decomposition. A real target without groups
/// is one group.
fn is_grouped(data: &Dataset) -> bool {
    data.tasks.is_some() || data.targets[0].kind == TargetKind::Real
}

pub fn check(settings: &Settings, data: &Dataset) -> Result<(), String> {
    only_kind(data)?;
    match is_grouped(data) {
        true => grouped::check(settings, data),
        false => voted::check(settings, data),
    }
}

pub fn fit(training: &Training, path: &[Settings]) -> Vec<Result<Fit, FitError>> {
    match is_grouped(training.data) {
        true => grouped::fit(training, path),
        false => voted::fit(training, path),
    }
}

/// Solves along the path. `finish` makes each solution's weights into a predictor's.
pub(super) fn solve(
    tasks: &Tasks,
    path: &[Settings],
    finish: impl Fn(Affine) -> (Affine, Readout),
) -> Vec<Result<Fit, FitError>> {
    let settings = &path[0];
    let options = Options {
        loss: settings.loss,
        penalty: match settings.learner {
            Learner::MtlFeat => Penalty::Trace,
            Learner::MtlSelect => Penalty::RowSum,
            _ => Penalty::Frobenius,
        },
        intercept: settings.intercept,
        solver: settings.solver,
        epsilon: settings.epsilon,
        tol: settings.tol,
    };
    let solutions = optim::solve_path(tasks, &options, &gammas(path));
    let into_fit = |solution: optim::Solution| {
        let (map, readout) = finish(Affine {
            weights: solution.weights,
            intercepts: solution.intercepts,
        });
        Linear { map, readout }.into_fit(solution.report)
    };
    solutions.into_iter().map(into_fit).collect()
}
