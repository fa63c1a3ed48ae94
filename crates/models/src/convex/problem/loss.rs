//! The losses as functions of the signed margin z = yf, a vector of rows at a time.

use std::ops::AddAssign;

use super::options::Loss;
use crate::convex::kernels::Chunk;
use crate::math::Lanes;
use crate::math::simd::{Isa, Quad, Vector};
use crate::math::{LARGEST_EXPONENT, exp, ln_one_plus};

/// Just under exp(LARGEST_EXPONENT).
const LARGEST_PRODUCT: f64 = 1e130;

/// Sums over rows, each row with its weight.
#[derive(Clone, Copy, Debug, Default)]
pub struct LossSums {
    pub loss: f64,
    pub curvature: f64,
    /// What moving the rows' dual variables costs in the duality gap; see `objective`.
    pub dual_curvature: f64,
}

impl AddAssign for LossSums {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.loss += other.loss;
        self.curvature += other.curvature;
        self.dual_curvature += other.dual_curvature;
    }
}

/// For rows whose label y is `sign`: replaces each margin f by its weighted slope, -loss'(z), and
/// writes its weighted loss''(z).
#[inline(always)]
pub fn differentiate<I: Isa>(
    isa: I,
    loss: Loss,
    chunk: &Chunk,
    sign: f64,
    margins: &mut [Quad],
    curvatures: &mut [Quad],
) -> LossSums {
    let [loss, curvature, dual_curvature] = match loss {
        Loss::Logistic => logistic(isa, chunk, sign, margins, curvatures),
        Loss::Svm => quadratic(isa, 0.0, chunk, sign, margins, curvatures),
        Loss::Squared => quadratic(isa, f64::NEG_INFINITY, chunk, sign, margins, curvatures),
    };
    let Lanes([loss, curvature, dual_curvature, _]) =
        isa.totals([loss, curvature, dual_curvature, loss]).quad();
    LossSums {
        loss,
        curvature,
        dual_curvature,
    }
}

/// Short loops, whose rounds overlap in the processor as those of one long loop would not.
#[inline(always)]
fn logistic<I: Isa>(
    isa: I,
    chunk: &Chunk,
    sign: f64,
    margins: &mut [Quad],
    curvatures: &mut [Quad],
) -> [Vector<I>; 3] {
    let length = margins.len();
    let (weights, curvatures) = (&chunk.weights()[..length], &mut curvatures[..length]);
    // The odds against each row's label are stored in `curvatures` meanwhile.
    let (zero, equal) = (isa.splat(0.0), chunk.equally_weighted().min(length));
    // Rows of equal weight share one logarithm, of the product of 1 + odds. That product less 1
    // keeps the digits of tiny odds.
    let mut excess = zero;
    for at in 0..length {
        let odds = exp(isa, isa.load(margins[at]) * -sign);
        curvatures[at] = odds.quad();
        if at < equal {
            excess = excess.mul_add(odds + 1.0, odds);
        }
    }

    // In a larger product, one of the odds may have levelled off.
    let (done, mut loss) = match equal > 0 && excess.total() < LARGEST_PRODUCT {
        true => (equal, ln_one_plus(isa, excess) * isa.load(weights[0])),
        false => (0, zero),
    };
    for at in done..length {
        let beyond = zero.max(isa.load(margins[at]) * -sign - LARGEST_EXPONENT);
        let unweighted = ln_one_plus(isa, isa.load(curvatures[at])) + beyond;
        loss = isa.load(weights[at]).mul_add(unweighted, loss);
    }

    let (mut curvature, mut dual_curvature) = (zero, zero);
    for at in 0..length {
        let odds = isa.load(curvatures[at]);
        let (probability, weighted) = (isa.splat(1.0) / (odds + 1.0), isa.load(weights[at]) * odds);
        let slope = weighted * probability;
        (margins[at], curvatures[at]) = (slope.quad(), (slope * probability).quad());
        (curvature, dual_curvature) = (curvature + slope * probability, dual_curvature + weighted);
    }
    [loss, curvature, dual_curvature]
}

/// max(floor, target - z)^2.
#[inline(always)]
fn quadratic<I: Isa>(
    isa: I,
    floor: f64,
    chunk: &Chunk,
    sign: f64,
    margins: &mut [Quad],
    curvatures: &mut [Quad],
) -> [Vector<I>; 3] {
    let length = margins.len();
    let (weights, targets) = (&chunk.weights()[..length], &chunk.targets()[..length]);
    let (floor, zero) = (isa.splat(floor), isa.splat(0.0));
    let (mut loss, mut curvature) = (zero, zero);
    for (at, second) in curvatures[..length].iter_mut().enumerate() {
        let weight = isa.load(weights[at]);
        let residual = floor.max(isa.load(targets[at]) - isa.load(margins[at]) * sign);
        margins[at] = (weight * residual * 2.0).quad();
        *second = floor.if_below(residual, weight * 2.0, zero).quad();
        loss = (weight * residual).mul_add(residual, loss);
        curvature = curvature + isa.load(*second);
    }
    [loss, curvature, loss]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::convex::kernels::CHUNK_ROWS;
    use crate::math::Random;
    use crate::math::simd::{flat, flat_mut, vectorized};

    fn logistic_at(margins: &[f64], weights: &[f64], sign: f64) -> (LossSums, Vec<Quad>) {
        let chunk = Chunk::new(0, weights.len(), |row, _| [weights[row], 1.0]);
        let [mut slopes, mut curvatures] = [(); 2].map(|()| vec![Quad::ZERO; chunk.length()]);
        flat_mut(&mut slopes)[..margins.len()].copy_from_slice(margins);
        let totals = vectorized!(isa => {
            differentiate(isa, Loss::Logistic, &chunk, sign, &mut slopes, &mut curvatures)
        });
        (totals, slopes)
    }

    #[test]
    fn the_logistic_loss_keeps_its_digits_from_separated_rows_to_misclassified_ones() {
        let mut random = Random::new(4);
        // Around -4.7 the product of a full chunk nears its limit.
        let centres = [60.0, 0.0, -4.6, -4.8, -40.0, -1e6];
        for (centre, _) in centres
            .into_iter()
            .flat_map(|c| (0..40).map(move |n| (c, n)))
        {
            let rows = [1 + random.below(CHUNK_ROWS), CHUNK_ROWS][random.below(2)];
            let (sign, single) = ([-1.0, 1.0][random.below(2)], random.below(2 * rows));
            let signed: Vec<f64> = (0..rows).map(|_| centre + random.normal()).collect();
            let weight = |row| {
                if row < single {
                    0.7
                } else {
                    0.7 * (2 + row % 3) as f64
                }
            };
            let weights: Vec<f64> = (0..rows).map(weight).collect();
            let margins: Vec<f64> = signed.iter().map(|z| sign * z).collect();
            let (totals, slopes) = logistic_at(&margins, &weights, sign);

            let mut loss = 0.0;
            for ((z, weight), slope) in signed.iter().zip(&weights).zip(flat(&slopes)) {
                loss += weight * ((-z.abs()).exp().ln_1p() + (-z).max(0.0));
                assert!(
                    (slope * (1.0 + z.exp()) / weight - 1.0).abs() < 1e-13,
                    "{z}"
                );
            }
            assert!((totals.loss / loss - 1.0).abs() < 1e-13, "{centre}");
        }
    }

    #[test]
    fn one_outlier_or_nan_among_easy_rows_is_not_lost() {
        let mut margins = [100.0; 16];
        margins[5] = -1000.0;
        assert!((logistic_at(&margins, &[1.0; 16], 1.0).0.loss - 1000.0).abs() < 1e-10);
        margins[5] = f64::NAN;
        assert!(logistic_at(&margins, &[1.0; 16], 1.0).0.loss.is_nan());
    }
}
