//! The losses as functions of the signed margin z = yf, a vector of rows at a time.

use super::elementary::{exp_of_minus, ln_one_plus};
use super::problem::Loss;
use super::simd::{Isa, Quad};
use super::tasks::Chunk;

/// Sums over rows, each row with its weight.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub loss: f64,
    pub curvature: f64,
    /// What moving the rows' dual variables costs in the duality gap; see `gap`.
    pub stiffness: f64,
}

/// Replaces each margin by its weighted slope, -loss'(z), and writes its weighted loss''(z).
#[inline(always)]
pub fn differentiate<I: Isa>(
    isa: I,
    loss: Loss,
    chunk: &Chunk,
    margins: &mut [Quad],
    curvatures: &mut [Quad],
    totals: &mut Totals,
) {
    let length = margins.len();
    let (weights, targets) = (&chunk.weights()[..length], &chunk.targets()[..length]);
    let curvatures = &mut curvatures[..length];
    let (zero, one) = (isa.splat(0.0), isa.splat(1.0));
    let (mut losses, mut stiffness) = (zero, zero);
    if loss == Loss::Logistic {
        // A loop of its own keeps each body short enough for its rounds to overlap.
        for at in 0..length {
            curvatures[at] = exp_of_minus(isa, isa.load(margins[at]).abs()).quad();
        }
        for at in 0..length {
            let (z, weight) = (isa.load(margins[at]), isa.load(weights[at]));
            let odds = isa.load(curvatures[at]);
            let likelier = one / (odds + 1.0);
            let rarer = odds * likelier;
            losses = weight.mul_add(ln_one_plus(isa, odds) + zero.max(zero - z), losses);
            stiffness = weight.mul_add(z.if_below(zero, one / odds, odds), stiffness);
            margins[at] = (weight * z.if_below(zero, likelier, rarer)).quad();
            curvatures[at] = (weight * likelier * rarer).quad();
        }
    } else {
        let floor = isa.splat(if loss == Loss::Svm {
            0.0
        } else {
            f64::NEG_INFINITY
        });
        for at in 0..length {
            let weight = isa.load(weights[at]);
            let residual = floor.max(isa.load(targets[at]) - isa.load(margins[at]));
            losses = (weight * residual).mul_add(residual, losses);
            margins[at] = (weight * residual * 2.0).quad();
            curvatures[at] = floor.if_below(residual, weight * 2.0, zero).quad();
        }
        stiffness = losses;
    }
    let mut curvature = zero;
    for &quad in curvatures.iter() {
        curvature = curvature + isa.load(quad);
    }
    totals.curvature += curvature.total();
    totals.loss += losses.total();
    totals.stiffness += stiffness.total();
}
