//! From tasks to a linear predictor for each gamma.

use super::predictor::{Linear, Readout};
use crate::contract::{Fit, FitError};
use crate::convex::{self, SolverOptions, Tasks};
use crate::prepare::Affine;

pub struct PathProblem<'a> {
    pub options: SolverOptions,
    pub gammas: &'a [f64],
}

impl PathProblem<'_> {
    /// `finish` makes each solution's weights into a predictor's.
    pub fn along_path(
        &self,
        tasks: &Tasks,
        finish: impl Fn(Affine) -> (Affine, Readout),
    ) -> Vec<Result<Fit, FitError>> {
        let into_fit = |solution: convex::Solution| {
            let (map, readout) = finish(Affine {
                weights: solution.weights,
                intercepts: solution.intercepts,
            });
            Linear { map, readout }.into_fit(solution.report)
        };
        let solutions = convex::solve_path(tasks, &self.options, self.gammas);
        solutions.into_iter().map(into_fit).collect()
    }
}
