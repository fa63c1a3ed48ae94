//! A matrix against several vectors at once, for one that is too large to be read once for each.
//! Every sum runs in the order of [`combine`](super::combine) and [`add_dots`](super::add_dots).

use super::kernels::{GRAM_STRIP, vectors};
use super::simd::{Isa, LANES, Quad, flat_mut, prefetch, vectorized};

/// `outs[m] = sum(factors[m][j] * matrix[j])`, for up to four vectors end to end in `outs`.
pub fn combine_several(outs: &mut [Quad], factors: &[&[f64]], matrix: &[Quad]) {
    outs.fill(Quad::ZERO);
    vectorized!(isa => match *factors {
        [a] => add_combinations(isa, outs, [a], matrix),
        [a, b] => add_combinations(isa, outs, [a, b], matrix),
        [a, b, c] => add_combinations(isa, outs, [a, b, c], matrix),
        [a, b, c, d] => add_combinations(isa, outs, [a, b, c, d], matrix),
        _ => unreachable!("there is at most one for each lane"),
    })
}

#[inline(always)]
fn add_combinations<I: Isa, const M: usize>(
    isa: I,
    outs: &mut [Quad],
    factors: [&[f64]; M],
    matrix: &[Quad],
) {
    let count = factors[0].len();
    let whole = count - count % GRAM_STRIP;
    for first in (0..whole).step_by(GRAM_STRIP) {
        add_strip::<I, M, GRAM_STRIP>(isa, outs, factors, matrix, first);
    }
    for first in whole..count {
        add_strip::<I, M, 1>(isa, outs, factors, matrix, first);
    }
}

/// Of N vectors from `first` on, whose factors stay in registers.
#[inline(always)]
fn add_strip<I: Isa, const M: usize, const N: usize>(
    isa: I,
    outs: &mut [Quad],
    factors: [&[f64]; M],
    matrix: &[Quad],
    first: usize,
) {
    let length = outs.len() / M;
    let values = vectors::<_, N>(&matrix[first * length..], length);
    let outs = vectors::<_, M>(std::cell::Cell::from_mut(outs).as_slice_of_cells(), length);
    let mut held = [[isa.splat(0.0); N]; M];
    for m in 0..M {
        for n in 0..N {
            held[m][n] = isa.splat(factors[m][first + n]);
        }
    }
    for at in 0..length {
        fetch_next_strip::<N>(matrix, first, length, at);
        let mut cells = [isa.splat(0.0); N];
        for n in 0..N {
            cells[n] = isa.load(values[n][at]);
        }
        for m in 0..M {
            let mut sum = isa.load(outs[m][at].get());
            for n in 0..N {
                sum = cells[n].mul_add(held[m][n], sum);
            }
            outs[m][at].set(sum.quad());
        }
    }
}

/// `outs[m][j] += lefts[m] . matrix[j]` for the first `count` vectors, and up to four `outs`.
pub fn add_several_dots(outs: &mut [&mut [Quad]], lefts: &[Quad], matrix: &[Quad], count: usize) {
    let mut dots = vec![Quad::ZERO; count];
    vectorized!(isa => match outs.len() {
        1 => write_dots::<_, 1>(isa, &mut dots, lefts, matrix),
        2 => write_dots::<_, 2>(isa, &mut dots, lefts, matrix),
        3 => write_dots::<_, 3>(isa, &mut dots, lefts, matrix),
        _ => write_dots::<_, LANES>(isa, &mut dots, lefts, matrix),
    });
    for (lane, out) in outs.iter_mut().enumerate() {
        (flat_mut(out).iter_mut().zip(&dots)).for_each(|(sum, dots)| *sum += dots.0[lane]);
    }
}

/// Lane m of `dots[j]` is `lefts[m] . matrix[j]`.
#[inline(always)]
fn write_dots<I: Isa, const M: usize>(isa: I, dots: &mut [Quad], lefts: &[Quad], matrix: &[Quad]) {
    let whole = dots.len() - dots.len() % GRAM_STRIP;
    for first in (0..whole).step_by(GRAM_STRIP) {
        write_strip::<I, M, GRAM_STRIP>(isa, dots, lefts, matrix, first);
    }
    for first in whole..dots.len() {
        write_strip::<I, M, 1>(isa, dots, lefts, matrix, first);
    }
}

#[inline(always)]
fn write_strip<I: Isa, const M: usize, const N: usize>(
    isa: I,
    dots: &mut [Quad],
    lefts: &[Quad],
    matrix: &[Quad],
    first: usize,
) {
    let length = lefts.len() / M;
    let (lefts, values) = (
        vectors::<_, M>(lefts, length),
        vectors::<_, N>(&matrix[first * length..], length),
    );
    let mut sums = [[isa.splat(0.0); LANES]; N];
    for at in 0..length {
        fetch_next_strip::<N>(matrix, first, length, at);
        for m in 0..M {
            let left = isa.load(lefts[m][at]);
            for n in 0..N {
                sums[n][m] = left.mul_add(isa.load(values[n][at]), sums[n][m]);
            }
        }
    }
    for n in 0..N {
        dots[first + n] = isa.totals(sums[n]).quad();
    }
}

/// A strip's vectors are too short for the processor to see where the reading goes.
#[inline(always)]
fn fetch_next_strip<const N: usize>(matrix: &[Quad], first: usize, length: usize, at: usize) {
    let next = (first + N) * length + N * at;
    prefetch(matrix, next);
    prefetch(matrix, next + 2);
}

#[cfg(test)]
mod tests {
    use super::super::simd::flat;
    use super::super::{Random, add_dots, combine};
    use super::*;
    use crate::math::Lanes;

    #[test]
    fn each_vector_gets_the_bits_that_it_would_alone() {
        let mut random = Random::new(5);
        let mut draw = |count: usize| {
            Vec::from_iter((0..count).map(|_| Lanes([(); LANES].map(|()| random.normal()))))
        };
        for (several, count) in
            (1..=LANES).flat_map(|several| [6, 7, 8].map(|count| (several, count)))
        {
            let (length, matrix, all) = (5, draw(5 * count), draw(2 * several));
            let factors = Vec::from_iter(all.chunks(2).map(|own| &flat(own)[..count]));
            let (mut combined, mut dots) = (draw(several * length), all.clone());
            combine_several(&mut combined, &factors, &matrix);
            add_several_dots(
                &mut Vec::from_iter(dots.chunks_mut(2)),
                &combined,
                &matrix,
                count,
            );
            for m in 0..several {
                let (mut alone, mut own) = (draw(length), all[2 * m..][..2].to_vec());
                vectorized!(isa => {
                    combine(isa, &mut alone, factors[m], &matrix);
                    add_dots(isa, &mut own, &alone, &matrix, count);
                });
                assert_eq!(alone, combined[m * length..][..length]);
                assert_eq!(own, dots[2 * m..][..2]);
            }
        }
    }
}
