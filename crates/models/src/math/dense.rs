//! The products of a dense layer, on strips. Its weights are inputs by outputs, row-major.

use pulp::bytemuck::cast_slice;
use pulp::f32x8;

use super::simd::vectorized;
use super::strip::{Singles, Strip};

/// `outputs[o] = sum(weights[i][o] * inputs[i])`.
pub fn forward(outputs: &mut [Strip], weights: &[f32], inputs: &[Strip]) {
    vectorized!(isa => forward_with(isa, outputs, weights, inputs))
}

/// The same within a kernel, for layers too small to be worth a call.
#[inline(always)]
pub fn forward_with<I: Singles>(isa: I, outputs: &mut [Strip], weights: &[f32], inputs: &[Strip]) {
    combine(isa, outputs, weights, (outputs.len(), 1), inputs);
}

/// `inputs[i] = sum(weights[i][o] * outputs[o])`.
pub fn backward(inputs: &mut [Strip], weights: &[f32], outputs: &[Strip]) {
    vectorized!(isa => combine(isa, inputs, weights, (1, outputs.len()), outputs))
}

/// `sums[s] = sum(weights[t * steps.0 + s * steps.1] * terms[t])`.
#[inline(always)]
fn combine<I: Singles>(
    isa: I,
    sums: &mut [Strip],
    weights: &[f32],
    steps: (usize, usize),
    terms: &[Strip],
) {
    let mut done = 0;
    while done < sums.len() {
        let (sums, weights) = (&mut sums[done..], &weights[done * steps.1..]);
        // Six strips and their operands fill AVX2's registers, and under four leave it waiting.
        done += match sums.len() {
            1 => combine_tile::<I, 1>(isa, sums, weights, steps, terms),
            2 => combine_tile::<I, 2>(isa, sums, weights, steps, terms),
            3 => combine_tile::<I, 3>(isa, sums, weights, steps, terms),
            4 | 7 | 8 => combine_tile::<I, 4>(isa, sums, weights, steps, terms),
            5 | 9 => combine_tile::<I, 5>(isa, sums, weights, steps, terms),
            _ => combine_tile::<I, 6>(isa, sums, weights, steps, terms),
        };
    }
}

#[inline(always)]
fn combine_tile<I: Singles, const N: usize>(
    isa: I,
    out: &mut [Strip],
    weights: &[f32],
    steps: (usize, usize),
    terms: &[Strip],
) -> usize {
    assert!((terms.len().max(1) - 1) * steps.0 + (N - 1) * steps.1 < weights.len());
    let mut sums = [isa.all(0.0); N];
    for (at, &term) in terms.iter().enumerate() {
        let term = isa.read(term);
        for (n, sum) in sums.iter_mut().enumerate() {
            // SAFETY: the largest of these positions was checked above.
            let weight = unsafe { *weights.get_unchecked(at * steps.0 + n * steps.1) };
            *sum = term.mul_add(isa.all(weight), *sum);
        }
    }
    for (cell, sum) in out[..N].iter_mut().zip(sums) {
        *cell = sum.strip();
    }
    N
}

/// Some units in many rows. A block has sixteen of the rows.
#[derive(Clone, Copy)]
pub struct Blocks<'a> {
    pub strips: &'a [Strip],
    pub units: usize,
    /// From one block's first unit to the next block's.
    pub stride: usize,
}

/// `gradient[i][o]` is the sum of `inputs[i] * slopes[o]` over the rows of the first `count` blocks.
pub fn gradient(gradient: &mut [f32], inputs: Blocks, slopes: Blocks, count: usize) {
    vectorized!(isa => for first in (0..inputs.units).step_by(3) {
        let rows = &mut gradient[first * slopes.units..];
        let inputs = Blocks { strips: &inputs.strips[first..], ..inputs };
        match inputs.units - first {
            1 => gradient_rows::<_, 1>(isa, rows, inputs, slopes, count),
            2 => gradient_rows::<_, 2>(isa, rows, inputs, slopes, count),
            _ => gradient_rows::<_, 3>(isa, rows, inputs, slopes, count),
        }
    })
}

#[inline(always)]
fn gradient_rows<I: Singles, const M: usize>(
    isa: I,
    rows: &mut [f32],
    inputs: Blocks,
    slopes: Blocks,
    count: usize,
) {
    for first in (0..slopes.units).step_by(4) {
        let out = &mut rows[first..];
        let slopes = Blocks {
            strips: &slopes.strips[first..],
            ..slopes
        };
        match slopes.units - first {
            1 => gradient_tile::<I, M, 1>(isa, out, inputs, slopes, count),
            2 => gradient_tile::<I, M, 2>(isa, out, inputs, slopes, count),
            3 => gradient_tile::<I, M, 3>(isa, out, inputs, slopes, count),
            _ => gradient_tile::<I, M, 4>(isa, out, inputs, slopes, count),
        }
    }
}

#[inline(always)]
fn gradient_tile<I: Singles, const M: usize, const N: usize>(
    isa: I,
    out: &mut [f32],
    inputs: Blocks,
    slopes: Blocks,
    count: usize,
) {
    let mut sums = [[isa.splat_f32s(0.0); 4]; M];
    let (left, right): (&[f32x8], &[f32x8]) =
        (cast_slice(inputs.strips), cast_slice(slopes.strips));
    // A half at a time, and in a loop, so that the sums keep their registers.
    for half in 0..2 * count {
        let left = &left[half / 2 * 2 * inputs.stride + half % 2..][..2 * M - 1];
        let right = &right[half / 2 * 2 * slopes.stride + half % 2..][..2 * N - 1];
        for n in 0..N {
            for m in 0..M {
                sums[m][n] = isa.multiply_add(left[2 * m], right[2 * n], sums[m][n]);
            }
        }
    }
    for (m, sums) in sums.into_iter().enumerate() {
        out[m * slopes.units..][..N].copy_from_slice(&isa.sums(sums)[..N]);
    }
}

#[cfg(test)]
mod tests {
    use super::super::random::Random;
    use super::*;
    use crate::math::Lanes;

    #[test]
    fn products_match_plain_loops_at_every_edge_of_a_tile() {
        let mut random = Random::new(2);
        for (ins, outs) in (1..=13).flat_map(|ins| (1..=13).map(move |outs| (ins, outs))) {
            // Whole numbers, so that every sum is exact.
            let mut number = || random.below(19) as f32 - 9.0;
            let mut draw =
                |count| Vec::from_iter((0..count).map(|_| Lanes([(); 16].map(|()| number()))));
            let (x, y) = (draw(2 * ins + 1), draw(2 * outs));
            let weights = Vec::from_iter((0..ins * outs).map(|_| number()));
            let (mut above, mut below, mut slopes) = (y.clone(), x.clone(), weights.clone());
            forward(&mut above[..outs], &weights, &x[..ins]);
            backward(&mut below[..ins], &weights, &y[..outs]);
            let blocks = |strips, units, stride| Blocks {
                strips,
                units,
                stride,
            };
            gradient(
                &mut slopes,
                blocks(&x, ins, ins + 1),
                blocks(&y, outs, outs),
                2,
            );
            for (i, o) in (0..ins).flat_map(|i| (0..outs).map(move |o| (i, o))) {
                let row = (i + o) % Strip::ROWS;
                let up = (0..ins).map(|i| weights[i * outs + o] * x[i].0[row]);
                let down = (0..outs).map(|o| weights[i * outs + o] * y[o].0[row]);
                let across = (0..32)
                    .map(|r| x[r / 16 * (ins + 1) + i].0[r % 16] * y[r / 16 * outs + o].0[r % 16]);
                assert_eq!(above[o].0[row], up.sum::<f32>());
                assert_eq!(below[i].0[row], down.sum::<f32>());
                assert_eq!(slopes[i * outs + o], across.sum::<f32>());
            }
        }
    }
}
