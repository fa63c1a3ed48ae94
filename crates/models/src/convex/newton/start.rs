//! Where Newton's method starts.

use super::solve::Newton;
use crate::control::Status;
use crate::convex::problem::{Loss, SolverOptions, Tasks};
use crate::math::Panel;
use crate::math::simd::flat;

/// A rough fit on one chunk in this many is worth several steps on all of them.
const SUBSAMPLING: usize = 8;
/// A sample with fewer rows for each coefficient, in the average task, would overfit.
const ROWS_PER_COEFFICIENT: usize = 30;

/// The optimum on a sample, if the rows are plentiful, and else the best model without features.
pub fn starting_model(tasks: &Tasks, options: &SolverOptions, gamma: f64) -> Panel {
    let size = tasks.features + usize::from(options.intercept);
    let rows = tasks.visited_rows() / tasks.count;
    if rows >= SUBSAMPLING * ROWS_PER_COEFFICIENT * size
        && let Some(sample) = tasks.subsampled(SUBSAMPLING)
    {
        let mut newton = Newton::new(
            &sample,
            &rough(options),
            starting_model(&sample, options, gamma),
        );
        if newton.solve(gamma).status == Status::Converged {
            return newton.model;
        }
    }
    let mut model = Panel::zeros(size, tasks.count);
    if options.intercept && options.loss == Loss::Logistic {
        let mut sides = vec![[0.0; 2]; tasks.count];
        for (chunk, task, sign) in tasks.visits(0..tasks.count) {
            sides[task][usize::from(sign > 0.0)] += flat(chunk.weights()).iter().sum::<f64>();
        }
        for (task, [negative, positive]) in sides.into_iter().enumerate() {
            let log_odds = (positive / negative).ln();
            model[(tasks.features, task)] = if log_odds.is_finite() { log_odds } else { 0.0 };
        }
    }
    if options.loss == Loss::Svm {
        return continuation(tasks, options, gamma, model);
    }
    model
}

/// The squared hinge's Hessian sees only the rows inside the margin, so under a weak penalty
/// steps from afar overshoot for hundreds of iterations. A path from a strong one stays near.
fn continuation(tasks: &Tasks, options: &SolverOptions, gamma: f64, model: Panel) -> Panel {
    const MAX_STAGES: f64 = 20.0;
    let strong = tasks
        .mean_squares(tasks.features)
        .into_iter()
        .fold(0.0, f64::max);
    let stages = (strong / gamma).log10().min(MAX_STAGES) as i32;
    if stages < 1 {
        return model;
    }
    let mut newton = Newton::new(tasks, &rough(options), model);
    for stage in (1..=stages).rev() {
        newton.solve(gamma * 10f64.powi(stage));
    }
    newton.model
}

fn rough(options: &SolverOptions) -> SolverOptions {
    SolverOptions {
        tol: 1e-3,
        ..*options
    }
}
