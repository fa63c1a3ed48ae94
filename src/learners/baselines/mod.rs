//! The classical linear baselines. Each is a convex loss of the rows' scores plus gamma times the
//! sum of squared weights, so they share one solver and differ only in the loss.

mod axes;
mod cuts;
pub mod multinomial;
mod newton;
pub mod rank_svm;
pub mod ridge;
#[cfg(test)]
mod tests;
pub mod thresholds;

pub use cuts::Cuts;

use ndarray::Array1;

use self::axes::Axes;
use self::newton::{ScoreLoss, Solver};
use super::linear::{Linear, Readout};
use super::training::gammas;
use super::{Fit, FitError, Settings, Training};
use crate::ordinal::Ranks;

/// Solves down the path, strongest penalty first.
fn solve(
    training: &Training,
    path: &[Settings],
    loss: &mut dyn ScoreLoss,
) -> Vec<Result<Fit, FitError>> {
    let mut fits = vec![Err(FitError::overflow()); path.len()];
    let Some(axes) = Axes::of(training.matrix(), &gammas(path)) else {
        return fits;
    };
    let gammas = gammas(path);
    let mut order: Vec<usize> = (0..path.len()).collect();
    order.sort_by(|&a, &b| gammas[b].total_cmp(&gammas[a]));
    let mut solver = Solver::new(axes.rows.view(), loss);
    for i in order {
        let report = solver.minimise(gammas[i], path[i].tol);
        let (intercepts, readout) = solver.readout();
        let map = axes.in_features(solver.weights(), intercepts);
        fits[i] = Linear { map, readout }.into_fit(report);
    }
    fits
}

/// What to add to the scores, and how to read them.
type Reading = (Array1<f64>, Readout);

/// Training rows with their ranks, and the weight of each rank's rows in the loss.
struct Labelled {
    ranks: Ranks,
    /// A position among the present ranks.
    of_row: Vec<usize>,
    weights: Vec<f64>,
}

impl Labelled {
    fn new(training: &Training, settings: &Settings) -> Self {
        let (ranks, of_row) = training.ranked_rows();
        let weights = match settings.weights_rows() {
            true => ranks.balanced_weights(),
            false => vec![1.0; ranks.present.len()],
        };
        Self {
            ranks,
            of_row,
            weights,
        }
    }

    /// The total weight of each present rank.
    fn masses(&self) -> Vec<f64> {
        let ranks = self.ranks.counts.iter().zip(&self.weights);
        ranks.map(|(&rows, weight)| rows as f64 * weight).collect()
    }
}
