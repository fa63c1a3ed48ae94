//! Newton's method on the negative log-likelihood, with the whole Hessian.

use ndarray::Array1;

use super::cholesky::Cholesky;
use super::likelihood::{Derivatives, Likelihood};
use crate::control::{FitReport, Status, Step};

const MOST_STEPS: usize = 200;
const MOST_HALVINGS: usize = 60;
/// The share of the promised decrease that a step must deliver.
const ARMIJO: f64 = 1e-4;
/// A relative change of the objective, or a share of a diagonal entry, that may be rounding alone.
const ROUNDING: f64 = 1e-13;
/// The bounds on the promise at which it stops. The upper one leaves rows that a column separates
/// so sure that they can be told from the others.
const LAST_PROMISE: (f64, f64) = (1e-14, 1e-9);

/// Minimises the loss plus each parameter's square times its entry in `penalties`, from `at`. On
/// separable rows there is no minimum, and it stops once their loss is next to nothing.
pub fn minimise(
    likelihood: &Likelihood,
    penalties: &Array1<f64>,
    at: &mut Array1<f64>,
    tol: f64,
) -> FitReport {
    let evaluate = |at: &Array1<f64>| {
        let mut all = likelihood.derivatives(at, 0.0)?;
        let pulls = penalties * at;
        all.loss += pulls.dot(at);
        all.gradient.scaled_add(2.0, &pulls);
        all.hessian.diag_mut().scaled_add(2.0, penalties);
        Some(all)
    };
    // Once the thresholds are at their best, strong convexity bounds what is left to gain.
    let gap = |all: &Derivatives| {
        let pairs = all
            .gradient
            .iter()
            .zip(penalties)
            .filter(|pair| *pair.1 > 0.0);
        let terms = pairs.map(|(slope, penalty)| slope * slope / (4.0 * penalty));
        Some(terms.reduce(|a, b| a + b)? / all.loss.max(f64::MIN_POSITIVE))
    };
    let step = |iteration, objective, gap| Step {
        iteration,
        objective,
        gap,
    };
    let Some(mut here) = evaluate(at) else {
        return FitReport::ending(vec![step(0, f64::NAN, None)], Status::Failed);
    };
    let least = (tol * tol).clamp(LAST_PROMISE.0, LAST_PROMISE.1);
    let mut trace = Vec::new();
    let status = loop {
        let direction = -Cholesky::of(here.hessian.view(), ROUNDING).solve(here.gradient.view());
        let promised = -here.gradient.dot(&direction);
        let lengths = std::iter::successors(Some(1.0), |length| Some(length / 2.0));
        let found = lengths.take(MOST_HALVINGS).find_map(|length: f64| {
            let next = &*at + &direction * length;
            let enough = here.loss * (1.0 + ROUNDING) - ARMIJO * length * promised;
            Some((evaluate(&next).filter(|there| there.loss <= enough)?, next))
        });
        let is_stuck = found.is_none();
        if let Some(found) = found {
            (here, *at) = found;
        }
        let gap = gap(&here);
        trace.push(step(trace.len() + 1, here.loss, gap));
        if promised <= least && gap.is_none_or(|gap| gap <= tol) {
            break Status::Converged;
        } else if is_stuck || trace.len() == MOST_STEPS {
            break Status::MaxIterations;
        }
    };
    FitReport::ending(trace, status)
}
