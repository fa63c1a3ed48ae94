//! Gradients and Hessians as integers, whose sums are exact in any order.

use rayon::prelude::*;

use crate::math::simd::vectorized;
use crate::trees::chunk::CHUNK;

/// A gradient in the upper half and a Hessian in the lower, so that one addition sums both.
pub type GradPair = i64;

/// All of a channel's numbers add up to this, which leaves a bit for rounding.
const FULL_SCALE: f64 = (1 << 30) as f64;

#[inline(always)]
pub fn pair(gradient: i32, hessian: i32) -> GradPair {
    (i64::from(gradient) << 32) + i64::from(hessian)
}

#[inline(always)]
pub fn unpack(pair: GradPair) -> (i32, i32) {
    ((pair >> 32) as i32, pair as i32)
}

/// The nearest integer to the product. Unlike a cast, this vectorises.
#[inline(always)]
fn rounded(value: f32, scale: f64) -> i32 {
    /// Floats of this size are integers, and their low bits say which.
    const INTEGERS: f64 = (3u64 << 51) as f64;
    (f64::from(value) * scale + INTEGERS).to_bits() as i32
}

/// What splits are chosen on: the sum over a target's thresholds, or one class.
#[derive(Default)]
pub struct Channel {
    /// For each training row.
    pub pairs: Vec<GradPair>,
    /// In the Hessian's integer units.
    pub l2: f32,
    /// From a gain in integer units to one of the weighted loss.
    pub gain_weight: f32,
    /// The gain that one degree of freedom of pure noise brings.
    pub noise: f32,
}

impl Channel {
    /// `derivatives` has each row's gradient and Hessian.
    pub fn refill(&mut self, derivatives: &[[f32; 2]], l2: f32, weight: f64) {
        let sizes = |rows: &[[f32; 2]]| {
            // Four independent sums, so that none waits for its last addition.
            let mut sums = [[0.0f32; 3]; 4];
            for rows in rows.chunks(4) {
                for ([a, b, c], &[g, h]) in sums.iter_mut().zip(rows) {
                    (*a, *b, *c) = (*a + g.abs(), *b + h, *c + g * g);
                }
            }
            std::array::from_fn(|at| sums.iter().map(|sums| sums[at]).sum())
        };
        let chunks: Vec<[f32; 3]> = derivatives.par_chunks(CHUNK).map(sizes).collect();
        let total = |at: usize| {
            chunks
                .iter()
                .map(|c| f64::from(c[at]))
                .sum::<f64>()
                .max(1e-9)
        };
        let (per_gradient, per_hessian) = (FULL_SCALE / total(0), FULL_SCALE / total(1));
        self.pairs.resize(derivatives.len(), 0);
        let chunks = self.pairs.par_chunks_mut(CHUNK);
        chunks
            .zip(derivatives.par_chunks(CHUNK))
            .for_each(|(pairs, derivatives)| {
                vectorized!(_isa => for (both, &[g, h]) in pairs.iter_mut().zip(derivatives) {
                    *both = pair(rounded(g, per_gradient), rounded(h, per_hessian));
                })
            });
        self.l2 = l2 * per_hessian as f32;
        self.gain_weight = (weight * per_hessian / (per_gradient * per_gradient)) as f32;
        self.noise = (weight * total(2) / total(1)) as f32;
    }

    /// Twice what a Newton step on these rows takes off the loss.
    #[inline(always)]
    pub fn gain(&self, gradient: i32, hessian: i32) -> f32 {
        let gradient = gradient as f32;
        self.gain_weight * gradient * gradient / (hessian as f32 + self.l2)
    }

    /// The same for both sides of a split, with one division. If the step would go against `sign`
    /// from left to right, both sides must take the same one.
    #[inline(always)]
    pub fn split_gain(&self, left: (i32, i32), total: (i32, i32), sign: f32) -> f32 {
        let (gl, gr) = (left.0 as f32, total.0.wrapping_sub(left.0) as f32);
        let hl = left.1 as f32 + self.l2;
        let hr = total.1.wrapping_sub(left.1) as f32 + self.l2;
        let (above, below) = match (sign != 0.0) & (sign * (gl * hr - gr * hl) < 0.0) {
            true => ((gl + gr) * (gl + gr), hl + hr),
            false => (gl * gl * hr + gr * gr * hl, hl * hr),
        };
        self.gain_weight * (above / below)
    }
}
