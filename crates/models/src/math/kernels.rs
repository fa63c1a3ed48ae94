//! The matrix kernels. A matrix here is a slice of equally long vectors, end to end.

use std::cell::Cell;

use super::panel::Panel;
use super::simd::{Isa, LANES, Quad, Vector, vectorized};

/// Vector `index` of a matrix whose vectors are `length` long.
#[inline(always)]
pub fn vector(matrix: &[Quad], length: usize, index: usize) -> &[Quad] {
    &matrix[index * length..][..length]
}

/// The first N vectors of a matrix.
#[inline(always)]
pub(super) fn vectors<T, const N: usize>(mut matrix: &[T], length: usize) -> [&[T]; N] {
    let mut vectors = [&matrix[..length]; N];
    for slot in &mut vectors {
        (*slot, matrix) = matrix.split_at(length);
    }
    vectors
}

/// The dot products of the first M vectors of `left` with the first N of `right`, all held in
/// registers. Lane n of result m is `left[m] . right[n]`.
#[inline(always)]
fn tile<I: Isa, const M: usize, const N: usize>(
    isa: I,
    left: &[Quad],
    right: &[Quad],
    length: usize,
) -> [Vector<I>; M] {
    let (lefts, rights) = (
        vectors::<_, M>(left, length),
        vectors::<_, N>(right, length),
    );
    let mut sums = [[isa.splat(0.0); LANES]; M];
    for at in 0..length {
        for n in 0..N {
            let value = isa.load(rights[n][at]);
            for m in 0..M {
                sums[m][n] = isa.load(lefts[m][at]).mul_add(value, sums[m][n]);
            }
        }
    }
    let mut products = [isa.splat(0.0); M];
    for m in 0..M {
        products[m] = isa.totals(sums[m]);
    }
    products
}

/// Adds the dot products of M vectors with the first `count` of `right` to M rows of `out`.
#[inline(always)]
fn add_tiles<I: Isa, const M: usize>(
    isa: I,
    out: &mut [Quad],
    left: &[Quad],
    right: &[Quad],
    count: usize,
) {
    let (length, stride) = (left.len() / M, out.len() / M);
    for quad in 0..count.div_ceil(LANES) {
        let right = &right[quad * LANES * length..];
        let products = match count - quad * LANES {
            1 => tile::<I, M, 1>(isa, left, right, length),
            2 => tile::<I, M, 2>(isa, left, right, length),
            3 => tile::<I, M, 3>(isa, left, right, length),
            _ => tile::<I, M, 4>(isa, left, right, length),
        };
        for m in 0..M {
            let cell = &mut out[m * stride + quad];
            *cell = (isa.load(*cell) + products[m]).quad();
        }
    }
}

/// `out[j] += left . matrix[j]` for the first `count` vectors.
#[inline(always)]
pub fn add_dots<I: Isa>(isa: I, out: &mut [Quad], left: &[Quad], matrix: &[Quad], count: usize) {
    add_tiles::<I, 1>(isa, out, left, matrix, count);
}

/// Three by four accumulators and their operands fill AVX2's sixteen registers.
pub const GRAM_STRIP: usize = 3;

/// Adds `sum(weights * matrix[i] * matrix[j])` to the lower triangle of `gram`: the Hessian
/// kernel. `strip` is scratch space for [`GRAM_STRIP`] vectors.
pub fn add_weighted_gram(gram: &mut Panel, matrix: &[Quad], weights: &[Quad], strip: &mut [Quad]) {
    vectorized!(isa => for first in (0..gram.rows()).step_by(GRAM_STRIP) {
        match gram.rows() - first {
            1 => add_gram_rows::<_, 1>(isa, gram, first, matrix, weights, strip),
            2 => add_gram_rows::<_, 2>(isa, gram, first, matrix, weights, strip),
            _ => add_gram_rows::<_, GRAM_STRIP>(isa, gram, first, matrix, weights, strip),
        }
    })
}

/// M rows of the Hessian, from row `first` on.
#[inline(always)]
fn add_gram_rows<I: Isa, const M: usize>(
    isa: I,
    gram: &mut Panel,
    first: usize,
    matrix: &[Quad],
    weights: &[Quad],
    strip: &mut [Quad],
) {
    let (stride, length) = (gram.stride(), weights.len());
    let values = vectors::<_, M>(&matrix[first * length..], length);
    let weighted = vectors::<_, M>(Cell::from_mut(&mut *strip).as_slice_of_cells(), length);
    for at in 0..length {
        let weight = isa.load(weights[at]);
        for m in 0..M {
            weighted[m][at].set((isa.load(values[m][at]) * weight).quad());
        }
    }
    let out = &mut gram.quads[first * stride..][..M * stride];
    add_tiles::<_, M>(isa, out, &strip[..M * length], matrix, first + M);
}

/// `out = sum(factors[j] * matrix[j])`.
#[inline(always)]
pub fn combine<I: Isa>(isa: I, out: &mut [Quad], factors: &[f64], matrix: &[Quad]) {
    let mut done = 0;
    while done < out.len() {
        done += match out.len() - done {
            1 => combine_part::<I, 1>(isa, out, done, factors, matrix),
            2 => combine_part::<I, 2>(isa, out, done, factors, matrix),
            3 => combine_part::<I, 3>(isa, out, done, factors, matrix),
            4 | 5 => combine_part::<I, 4>(isa, out, done, factors, matrix),
            6 | 7 => combine_part::<I, 6>(isa, out, done, factors, matrix),
            _ => combine_part::<I, 8>(isa, out, done, factors, matrix),
        };
    }
}

#[inline(always)]
fn combine_part<I: Isa, const N: usize>(
    isa: I,
    out: &mut [Quad],
    start: usize,
    factors: &[f64],
    matrix: &[Quad],
) -> usize {
    let mut sums = [isa.splat(0.0); N];
    let mut rest = matrix;
    for &factor in factors {
        let (vector, later) = rest.split_at(out.len());
        let values = &vector[start..][..N];
        rest = later;
        for n in 0..N {
            sums[n] = isa.load(values[n]).mul_add(isa.splat(factor), sums[n]);
        }
    }
    for (cell, sum) in out[start..].iter_mut().zip(sums) {
        *cell = sum.quad();
    }
    N
}

/// The products of `a` and `b`, summed lane by lane.
#[inline(always)]
pub fn lane_dot<I: Isa>(isa: I, a: &[Quad], b: &[Quad]) -> Vector<I> {
    let ((a_fours, a_rest), (b_fours, b_rest)) =
        (a.as_chunks::<4>(), b[..a.len()].as_chunks::<4>());
    let mut sums = [isa.splat(0.0); 4];
    for (a, b) in a_fours.iter().zip(b_fours) {
        for n in 0..4 {
            sums[n] = isa.load(a[n]).mul_add(isa.load(b[n]), sums[n]);
        }
    }
    let mut sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        sum = isa.load(a).mul_add(isa.load(b), sum);
    }
    sum
}

pub fn dot(a: &[Quad], b: &[Quad]) -> f64 {
    vectorized!(isa => lane_dot(isa, a, b).total())
}

/// `out = a * x + b * y`.
pub fn mix(out: &mut [Quad], (a, x): (f64, &[Quad]), (b, y): (f64, &[Quad])) {
    vectorized!(isa => for ((out, &x), &y) in out.iter_mut().zip(x).zip(y) {
        *out = isa.load(x).mul_add(isa.splat(a), isa.load(y) * b).quad();
    })
}

/// `out = a * out + b * y`.
pub fn update(a: f64, out: &mut [Quad], b: f64, y: &[Quad]) {
    vectorized!(isa => for (out, &y) in out.iter_mut().zip(y) {
        *out = isa.load(*out).mul_add(isa.splat(a), isa.load(y) * b).quad();
    })
}

#[cfg(test)]
mod tests {
    use super::super::random::Random;
    use super::super::simd::flat;
    use super::*;
    use crate::math::Lanes;

    #[test]
    fn kernels_match_plain_loops_at_every_edge_of_a_tile() {
        let mut random = Random::new(2);
        for (size, length) in (1..=13).flat_map(|size| [1, 5, 11, 15].map(|length| (size, length)))
        {
            let mut draw = |count| -> Vec<Quad> {
                (0..count)
                    .map(|_| Lanes([(); LANES].map(|()| random.normal())))
                    .collect()
            };
            let (matrix, weights, factors) = (draw(size * length), draw(length), draw(size));
            let cell = |i: usize, at: usize| flat(vector(&matrix, length, i))[at];
            let sum = |term: &dyn Fn(usize) -> f64| (0..length * LANES).map(term).sum::<f64>();
            let (mut gram, mut dots) = (Panel::zeros(size, size), Panel::zeros(1, size));
            let mut combined = vec![Quad::ZERO; length];
            add_weighted_gram(&mut gram, &matrix, &weights, &mut draw(GRAM_STRIP * length));
            vectorized!(isa => {
                add_dots(isa, &mut dots.quads, &weights, &matrix, size);
                combine(isa, &mut combined, &flat(&factors)[..size], &matrix);
            });
            for i in 0..size {
                let weighted = |at| flat(&weights)[at] * cell(i, at);
                assert!((dots[(0, i)] - sum(&weighted)).abs() < 1e-12);
                for j in 0..=i {
                    assert!((gram[(i, j)] - sum(&|at| weighted(at) * cell(j, at))).abs() < 1e-12);
                }
            }
            for (at, found) in flat(&combined).iter().enumerate() {
                let expected: f64 = (0..size).map(|i| flat(&factors)[i] * cell(i, at)).sum();
                assert!((found - expected).abs() < 1e-12);
            }
        }
    }
}
