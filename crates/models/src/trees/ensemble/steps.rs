//! From the sums of each leaf and output to its step.

use crate::trees::grow::TreeParams;
use crate::trees::objective::{Outcome, enforce_monotone, newton_step};

/// A Newton step is stored as a whole number of these parts, so it is at most 32.
pub const STEP_RESOLUTION: f64 = 1024.0;

/// Leaves by outputs, in whole parts. Of each of the `pairs`, the first leaf is no higher.
pub fn steps(
    mut sums: Vec<[f64; 2]>,
    outcome: Outcome,
    params: TreeParams,
    pairs: &[[u32; 2]],
) -> Vec<i16> {
    let outputs = outcome.outputs();
    let (l2, smoothing) = match outcome {
        // Twice the thresholds are half as far apart, and each holds half the Hessian.
        Outcome::Ranks(_) => (
            params.l2 / outputs as f64,
            params.smoothing * (outputs * outputs) as f64,
        ),
        _ => (params.l2, 0.0),
    };
    let weights = Vec::from_iter(sums.iter().map(|&[_, hessian]| hessian + l2));
    (sums.chunks_mut(outputs)).for_each(|leaf| newton_step(leaf, l2, smoothing));
    let mut steps = Vec::from_iter(sums.iter().map(|&[step, _]| step));
    enforce_monotone(&mut steps, &weights, outputs, pairs);
    let whole = |&step: &f64| (step * STEP_RESOLUTION + 0.5f64.copysign(step)) as i16;
    steps.iter().map(whole).collect()
}
