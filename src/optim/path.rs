//! Fits for a list of gammas, by either solver.

use ndarray::Array1;

use super::alternating::alternate;
use super::newton::Newton;
use super::panel::Panel;
use super::problem::{FitReport, Options, Solution, Solver, Status};
use super::row_space::RowSpace;
use super::tasks::Tasks;

/// A solution for each gamma, in the order given. Newton's method takes them from the strongest
/// down, each from the last one's optimum.
pub fn solve_path(tasks: &Tasks, options: &Options, gammas: &[f64]) -> Vec<Solution> {
    let zeros =
        |tasks: &Tasks| Panel::zeros(tasks.features + usize::from(options.intercept), tasks.count);
    let solution = |model: &Panel, report| Solution {
        weights: model.to_array(tasks.features),
        intercepts: Array1::from_shape_fn(tasks.count, |task| match options.intercept {
            true => model[(tasks.features, task)],
            false => 0.0,
        }),
        report,
    };
    if zeros(tasks).quads.is_empty() {
        let report = FitReport {
            objective: None,
            gap: None,
            iterations: 0,
            status: Status::Converged,
            trace: Vec::new(),
        };
        return gammas
            .iter()
            .map(|_| solution(&zeros(tasks), report.clone()))
            .collect();
    }
    if options.solver == Solver::Alternating {
        let fits = gammas.iter().map(|&gamma| alternate(tasks, options, gamma));
        return fits
            .map(|(model, report)| solution(&model, report))
            .collect();
    }

    let span = RowSpace::of(tasks, options.penalty);
    let working = span.as_ref().map_or(tasks, |span| &span.tasks);
    let mut newton = Newton::new(working, options, zeros(working));
    let mut order: Vec<usize> = (0..gammas.len()).collect();
    order.sort_by(|&a, &b| gammas[b].total_cmp(&gammas[a]));
    let mut solutions: Vec<(usize, Solution)> = Vec::new();
    for at in order {
        let report = newton.solve(gammas[at]);
        let found = match &span {
            None => solution(&newton.model, report),
            Some(span) => {
                // The certificate must hold on the features themselves. Where the span lost a
                // direction to rounding, a few Hessian-free steps make it up.
                let mut check =
                    Newton::with_system(tasks, options, span.lift(&newton.model), false);
                let report = report.followed_by(check.solve(gammas[at]));
                solution(&check.model, report)
            }
        };
        solutions.push((at, found));
    }
    solutions.sort_by_key(|(at, _)| *at);
    solutions
        .into_iter()
        .map(|(_, solution)| solution)
        .collect()
}
