//! Exponential, logarithm and sigmoid on vectors, to a few units in the last place.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};

use super::simd::{Isa, LANES, Quad, Vector, vectorized};

/// exp(-x) for x >= 0. It levels off at exp(-300), so its products are never subnormal and slow.
#[inline(always)]
pub fn exp_of_minus<I: Isa>(isa: I, x: Vector<I>) -> Vector<I> {
    // Adding this rounds to an integer k and leaves k's biased exponent in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64 + 1023.0;
    // ln 2 in two parts; the first is short enough for k times it to be exact.
    const LN_2_HEAD: f64 = 0.693_147_180_369_123_8;
    const LN_2_TAIL: f64 = 1.908_214_929_270_587_7e-10;
    const TAYLOR: [f64; 14] = {
        let (mut terms, mut n) = ([1.0; 14], 2);
        while n < 14 {
            terms[n] = terms[n - 1] / n as f64;
            n += 1;
        }
        terms
    };
    // With the floor first, the maximum lets a NaN through.
    let x = isa.splat(-300.0).max(isa.splat(0.0) - x);
    let rounded = x.mul_add(isa.splat(LOG2_E), isa.splat(ROUNDER));
    let k = rounded - ROUNDER;
    let rest = k.mul_add(isa.splat(-LN_2_TAIL), k.mul_add(isa.splat(-LN_2_HEAD), x));
    polynomial(isa, rest, &TAYLOR) * rounded.low_bits_as_exponent()
}

/// ln(1 + x) for x in [0, 1], by the series of 2 atanh(x / (2 + x)).
#[inline(always)]
pub fn ln_one_plus<I: Isa>(isa: I, x: Vector<I>) -> Vector<I> {
    const SERIES: [f64; 10] = {
        let (mut terms, mut n) = ([0.0; 10], 0);
        while n < 10 {
            terms[n] = 2.0 / (2 * n + 1) as f64;
            n += 1;
        }
        terms
    };
    // Above the square root of 2, halving 1 + x keeps the series short.
    let halved = x.if_below(isa.splat(SQRT_2 - 1.0), isa.splat(0.0), isa.splat(1.0));
    let s = (x - halved) / (x + halved + 2.0);
    s.mul_add(polynomial(isa, s * s, &SERIES), halved * LN_2)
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
    let x = isa.load(Quad(values));
    let small = exp_of_minus(isa, x.abs());
    (x.if_below(isa.splat(0.0), small, isa.splat(1.0)) / (small + 1.0))
        .quad()
        .0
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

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
            let x = 300.0 * random.uniform().powi(6);
            let found = vectorized!(isa => exp_of_minus(isa, isa.splat(x)).quad().0[0]);
            assert_close(found, (-x).exp());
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
