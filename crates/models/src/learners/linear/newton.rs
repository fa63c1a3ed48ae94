//! Newton's method with a backtracking line search, for the baselines and `pom`.
//!
//! A problem chooses how its Newton systems are solved, and what proves that it is done.

use ndarray::Array1;

use crate::control::{FitReport, Status, Step};

pub const MAX_STEPS: usize = 200;
const MAX_HALVINGS: i32 = 60;
/// The share of the predicted decrease that a step must deliver.
const ARMIJO: f64 = 1e-4;
/// A relative change of the objective that may be rounding alone.
pub const ROUNDING: f64 = 1e-13;

/// A point, with the objective and its gradient there.
pub struct Iterate {
    pub parameters: Array1<f64>,
    /// Not finite outside the objective's domain.
    pub objective: f64,
    pub gradient: Array1<f64>,
}

/// A convex objective with two derivatives.
pub trait NewtonProblem {
    fn evaluate(&mut self, parameters: Array1<f64>) -> Iterate;

    /// Solves Hessian x = -gradient at `iterate`, which was the last to be evaluated.
    fn direction(&mut self, iterate: &Iterate) -> Array1<f64>;

    /// The relative duality gap if it is known, and whether `iterate` has converged. `decrement`
    /// is that of the step to it, and `is_last` says that no other will follow.
    fn certify(
        &mut self,
        iterate: &mut Iterate,
        decrement: f64,
        is_last: bool,
    ) -> (Option<f64>, bool);
}

/// Moves `parameters` to the minimum.
pub fn minimise(problem: &mut impl NewtonProblem, parameters: &mut Array1<f64>) -> FitReport {
    let (mut iterate, mut trace) = (problem.evaluate(parameters.clone()), Vec::new());
    let status = loop {
        let direction = problem.direction(&iterate);
        let decrement = -iterate.gradient.dot(&direction);
        let is_stuck = !line_search(problem, &mut iterate, &direction);
        let is_last = is_stuck || trace.len() + 1 == MAX_STEPS;
        let (gap, has_converged) = problem.certify(&mut iterate, decrement, is_last);
        trace.push(Step {
            iteration: trace.len() + 1,
            objective: iterate.objective,
            gap,
        });
        if !iterate.objective.is_finite() {
            break Status::Failed;
        } else if has_converged {
            break Status::Converged;
        } else if is_last {
            break Status::MaxIterations;
        }
    };
    *parameters = iterate.parameters;
    FitReport::ending(trace, status)
}

/// Halves the step until it meets Armijo's condition. Returns whether any length did.
pub fn line_search(
    problem: &mut impl NewtonProblem,
    iterate: &mut Iterate,
    direction: &Array1<f64>,
) -> bool {
    let decrement = -iterate.gradient.dot(direction);
    for length in (0..MAX_HALVINGS).map(|halvings| 0.5f64.powi(halvings)) {
        let next = problem.evaluate(&iterate.parameters + direction * length);
        let enough = iterate.objective * (1.0 + ROUNDING) - ARMIJO * length * decrement;
        if next.objective.is_finite() && next.objective <= enough {
            *iterate = next;
            return true;
        }
    }
    *iterate = problem.evaluate(iterate.parameters.clone());
    false
}
