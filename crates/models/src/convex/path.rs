//! Fits for a list of gammas, by either solver.

use std::collections::BTreeMap;

use ndarray::Array1;

use super::alternating::alternate;
use super::factored::{Factored, should_factorise};
use super::newton::{Newton, starting_model};
use super::problem::{RowSpace, Solution, Solver, SolverOptions, Tasks};
use crate::control::{FitReport, Status};
use crate::math::Panel;

/// A solution for each gamma, which must be above 0, in the order given. Newton's method takes them from the strongest
/// down, each from the last one's optimum.
pub fn solve_path(tasks: &Tasks, options: &SolverOptions, gammas: &[f64]) -> Vec<Solution> {
    let solution = |model: &Panel, report| Solution {
        weights: model.to_array(tasks.features),
        intercepts: Array1::from_shape_fn(tasks.count, |task| match options.intercept {
            true => model[(tasks.features, task)],
            false => 0.0,
        }),
        report,
    };
    if tasks.count == 0 || (tasks.features == 0 && !options.intercept) {
        let empty = Panel::zeros(tasks.features + 1, tasks.count);
        return vec![solution(&empty, FitReport::DIRECT); gammas.len()];
    }
    if options.solver == Solver::Alternating {
        let fits = gammas.iter().map(|&gamma| alternate(tasks, options, gamma));
        return fits
            .map(|(model, report)| solution(&model, report))
            .collect();
    }

    let span = RowSpace::of(tasks, options.penalty);
    let working = span.as_ref().map_or(tasks, |span| &span.tasks);
    let strongest = gammas.iter().copied().fold(0.0, f64::max);
    let mut solver = PathSolver::new(
        working,
        options,
        starting_model(working, options, strongest),
    );
    let mut order: Vec<usize> = (0..gammas.len()).collect();
    order.sort_by(|&a, &b| gammas[b].total_cmp(&gammas[a]));
    let mut solutions: BTreeMap<usize, Solution> = BTreeMap::new();
    for at in order {
        let report = solver.solve(gammas[at]);
        let found = match &span {
            None => solution(solver.model(), report),
            Some(span) => {
                // The certificate must hold on the features themselves. Where the span lost a
                // direction to rounding, a few Hessian-free steps make it up.
                let mut check =
                    Newton::with_system(tasks, options, span.in_features(solver.model()), false);
                let report = report.followed_by(check.confirm(gammas[at]));
                solution(&check.model, report)
            }
        };
        solutions.insert(at, found);
    }
    solutions.into_values().collect()
}

/// What carries over from one gamma to the next.
enum PathSolver<'a> {
    Newton(Box<Newton<'a>>),
    /// For wide data, until it fails to prove an optimum.
    Factored(Box<Factored<'a>>),
}

impl<'a> PathSolver<'a> {
    fn new(tasks: &'a Tasks, options: &SolverOptions, start: Panel) -> Self {
        match should_factorise(tasks, options) {
            true => Self::Factored(Factored::new(tasks, options, start).into()),
            false => Self::Newton(Newton::new(tasks, options, start).into()),
        }
    }

    fn solve(&mut self, gamma: f64) -> FitReport {
        let factored = match self {
            Self::Newton(newton) => return newton.solve(gamma),
            Self::Factored(factored) => factored,
        };
        let report = factored.solve(gamma);
        if report.status == Status::Converged {
            return report;
        }
        let (tasks, model) = (factored.objective.tasks, factored.model.clone());
        *self = Self::Newton(Newton::new(tasks, &factored.options, model).into());
        report.followed_by(self.solve(gamma))
    }

    fn model(&self) -> &Panel {
        match self {
            Self::Newton(newton) => &newton.model,
            Self::Factored(factored) => &factored.model,
        }
    }
}
