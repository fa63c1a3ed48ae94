//! Exponential, logarithm, sigmoid and softmax on vectors, to a few units in the last place.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};

use super::simd::{Isa, LANES, Vector, vectorized};
use crate::math::Lanes;

/// Where [`exp`] levels off, so that its products neither overflow nor become subnormal and slow.
pub const LARGEST_EXPONENT: f64 = 300.0;

/// Its error grows with |x|, but only as that from the rounding of x itself does.
#[inline(always)]
pub fn exp<I: Isa>(isa: I, x: Vector<I>) -> Vector<I> {
    // Adding this rounds to an integer k and leaves k's biased exponent in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64 + 1023.0;
    // 1 + r + r^2 q(r), where q meets exp at the Chebyshev points of |r| <= ln(2) / 2.
    const TERMS: [f64; 12] = [
        1.0,
        1.0,
        0.5000000000000001,
        0.16666666666666669,
        0.04166666666662413,
        0.008333333333330062,
        0.0013888888917213717,
        0.00019841269863053618,
        2.4801521295954376e-5,
        2.7557268459997064e-6,
        2.7620088445409746e-7,
        2.510038549551032e-8,
    ];
    // With the limits first, a NaN gets through.
    let x = isa
        .splat(LARGEST_EXPONENT)
        .min(isa.splat(-LARGEST_EXPONENT).max(x));
    let rounded = x.mul_add(isa.splat(LOG2_E), isa.splat(ROUNDER));
    let rest = (rounded - ROUNDER).mul_add(isa.splat(-LN_2), x);
    polynomial(isa, rest, &TERMS) * rounded.low_bits_as_exponent()
}

/// ln(1 + x) for finite x >= 0, as 2 atanh(s) with s = x / (2 + x).
#[inline(always)]
pub fn ln_one_plus<I: Isa>(isa: I, x: Vector<I>) -> Vector<I> {
    // 2 atanh(s) / s in powers of s^2, fitted in the same way for |s| <= 3 - 2 sqrt(2).
    const TERMS: [f64; 8] = [
        2.0,
        0.666666666666667,
        0.39999999999899444,
        0.2857142862600327,
        0.22222211130259878,
        0.18182889455674947,
        0.15331710618210773,
        0.14616585424888623,
    ];
    // Below 1, x itself has the digits that adding 1 would lose.
    let (mantissa, exponent) = (x + 1.0).mantissa_and_exponent();
    let x = exponent.if_below(isa.splat(1.0), x, mantissa - 1.0);
    // Above the square root of 2, halving 1 + x keeps s small.
    let halved = x.if_below(isa.splat(SQRT_2 - 1.0), isa.splat(0.0), isa.splat(1.0));
    let s = (x - halved) / (x + halved + 2.0);
    s.mul_add(polynomial(isa, s * s, &TERMS), (exponent + halved) * LN_2)
}

/// Horner's rule on the even and the odd terms at once, which halves the chain of latencies.
#[inline(always)]
fn polynomial<I: Isa, const N: usize>(isa: I, x: Vector<I>, terms: &[f64; N]) -> Vector<I> {
    let square = x * x;
    let (mut even, mut odd) = (isa.splat(terms[N - 2]), isa.splat(terms[N - 1]));
    for pair in (0..N / 2 - 1).rev() {
        even = even.mul_add(square, isa.splat(terms[2 * pair]));
        odd = odd.mul_add(square, isa.splat(terms[2 * pair + 1]));
    }
    odd.mul_add(x, even)
}

#[inline(always)]
fn sigmoid<I: Isa>(isa: I, values: [f64; LANES]) -> [f64; LANES] {
    let odds = exp(isa, isa.splat(0.0) - isa.load(Lanes(values)));
    (isa.splat(1.0) / (odds + 1.0)).quad().0
}

/// 1 / (1 + exp(-x)) of each value. A value's result does not depend on its position.
pub fn sigmoid_in_place(values: &mut [f64]) {
    let (quads, rest) = values.as_chunks_mut::<LANES>();
    let mut padded = [0.0; LANES];
    padded[..rest.len()].copy_from_slice(rest);
    vectorized!(isa => {
        for quad in quads.iter_mut() {
            *quad = sigmoid(isa, *quad);
        }
        padded = sigmoid(isa, padded);
    });
    rest.copy_from_slice(&padded[..rest.len()]);
}

/// Turns logits into probabilities, and returns the log of the sum of their exponentials.
pub fn softmax(logits: &mut [f64]) -> f64 {
    let largest = logits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    logits.iter_mut().for_each(|z| *z = (*z - largest).exp());
    let total: f64 = logits.iter().sum();
    logits.iter_mut().for_each(|z| *z /= total);
    largest + total.ln()
}

#[cfg(test)]
mod tests {
    use super::super::random::Random;
    use super::*;

    fn assert_close(found: f64, expected: f64) {
        assert!(
            (found - expected).abs() <= 1e-15 * expected,
            "{found} against {expected}"
        );
    }

    #[test]
    fn agree_with_the_standard_library() {
        let mut random = Random::new(1);
        for _ in 0..20_000 {
            let x = LARGEST_EXPONENT * (2.0 * random.uniform() - 1.0).powi(7);
            let found = vectorized!(isa => exp(isa, isa.splat(x)).quad().0[0]);
            assert!(
                (found / x.exp() - 1.0).abs() <= 4e-16 * (2.0 + x.abs()),
                "{x}"
            );
            let logarithm = vectorized!(isa => ln_one_plus(isa, isa.splat(found)).quad().0[0]);
            assert_close(logarithm, found.ln_1p());
        }
    }

    #[test]
    fn the_sigmoid_is_the_same_at_any_position_and_saturates() {
        let mut values = [-2.5, 0.0, 1e300, f64::NEG_INFINITY, -2.5];
        sigmoid_in_place(&mut values);
        assert_close(values[0], 1.0 / (1.0 + 2.5f64.exp()));
        assert_eq!((values[1], values[2], values[4]), (0.5, 1.0, values[0]));
        assert!((0.0..1e-100).contains(&values[3]));
    }
}
