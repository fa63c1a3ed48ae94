//! The penalised negative log-likelihood as a problem for Newton's method, with the whole Hessian.

use ndarray::{Array1, Array2};

use super::likelihood::Likelihood;
use crate::control::FitReport;
use crate::learners::linear::newton::{self, Iterate, NewtonProblem, ROUNDING};
use crate::math::Cholesky;

/// The bounds on the decrement at which it stops. The upper one leaves rows that a column
/// separates so certain that they can be told from the others.
const LAST_DECREMENT: (f64, f64) = (1e-14, 1e-9);

/// Minimises the loss plus each parameter's square times its entry in `penalties`, from `at`. On
/// separable rows there is no minimum, and it stops once their loss is next to nothing.
pub fn minimise(
    likelihood: Likelihood,
    penalties: &Array1<f64>,
    at: &mut Array1<f64>,
    tol: f64,
) -> FitReport {
    let mut problem = PenalisedLikelihood {
        likelihood,
        penalties,
        tol,
        hessian: Array2::zeros((0, 0)),
    };
    newton::minimise(&mut problem, at)
}

struct PenalisedLikelihood<'a, 'b> {
    likelihood: Likelihood<'a>,
    penalties: &'b Array1<f64>,
    tol: f64,
    /// At the point last evaluated.
    hessian: Array2<f64>,
}

impl NewtonProblem for PenalisedLikelihood<'_, '_> {
    fn evaluate(&mut self, parameters: Array1<f64>) -> Iterate {
        let mut iterate;
        (iterate, self.hessian) = self.likelihood.derivatives(parameters, 0.0);
        penalise(self.penalties, &mut iterate, &mut self.hessian);
        iterate
    }

    fn direction(&mut self, iterate: &Iterate) -> Array1<f64> {
        -Cholesky::of(self.hessian.view(), ROUNDING).solve(iterate.gradient.view())
    }

    /// Once the thresholds are at their best, strong convexity bounds what is left to gain.
    fn certify(&mut self, iterate: &mut Iterate, decrement: f64, _: bool) -> (Option<f64>, bool) {
        let penalised = (iterate.gradient.iter().zip(self.penalties)).filter(|pair| *pair.1 > 0.0);
        let terms = penalised.map(|(slope, penalty)| slope * slope / (4.0 * penalty));
        let gap =
            (terms.reduce(|a, b| a + b)).map(|sum| sum / iterate.objective.max(f64::MIN_POSITIVE));
        (
            gap,
            is_small(decrement, self.tol) && gap.is_none_or(|gap| gap <= self.tol),
        )
    }
}

pub fn penalise(penalties: &Array1<f64>, iterate: &mut Iterate, hessian: &mut Array2<f64>) {
    let shrinkage = penalties * &iterate.parameters;
    iterate.objective += shrinkage.dot(&iterate.parameters);
    iterate.gradient.scaled_add(2.0, &shrinkage);
    hessian.diag_mut().scaled_add(2.0, penalties);
}

pub fn is_small(decrement: f64, tol: f64) -> bool {
    decrement <= (tol * tol).clamp(LAST_DECREMENT.0, LAST_DECREMENT.1)
}
