//! From the sums of each leaf and output to its step.

use crate::trees::grow::Growth;
use crate::trees::objective::{Outcome, newton_step, put_in_order};

/// A Newton step is stored as a whole number of these parts, so it is at most 32.
pub const PARTS_OF_A_STEP: f64 = 1024.0;

/// Leaves by outputs, in whole parts. Of each of the `pairs`, the first leaf is no higher.
pub fn steps(
    mut sums: Vec<[f64; 2]>,
    outcome: Outcome,
    growth: Growth,
    pairs: &[[u32; 2]],
) -> Vec<i16> {
    let outputs = outcome.outputs();
    let (ridge, smoothing) = match outcome {
        // Twice the thresholds are half as far apart, and each holds half the Hessian.
        Outcome::Ranks(_) => (
            growth.ridge / outputs as f64,
            growth.smoothing * (outputs * outputs) as f64,
        ),
        _ => (growth.ridge, 0.0),
    };
    let weights = Vec::from_iter(sums.iter().map(|&[_, hessian]| hessian + ridge));
    (sums.chunks_mut(outputs)).for_each(|leaf| newton_step(leaf, ridge, smoothing));
    let mut steps = Vec::from_iter(sums.iter().map(|&[step, _]| step));
    put_in_order(&mut steps, &weights, outputs, pairs);
    let whole = |&step: &f64| (step * PARTS_OF_A_STEP + 0.5f64.copysign(step)) as i16;
    steps.iter().map(whole).collect()
}
