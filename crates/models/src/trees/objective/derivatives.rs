//! The gradients and Hessians of a head: for each row to choose splits, and for each leaf to step.

use rayon::prelude::*;

use super::head::TargetState;
use crate::math::simd::unrolled;
use crate::math::{F32_LANES, Lanes};
use crate::trees::chunk::CHUNK;

impl TargetState {
    /// Writes for each of the first rows the derivatives in a `direction`, which has a number for
    /// each output.
    pub fn derivatives_along(&self, direction: &[f32], all: &mut [[f32; 2]]) {
        let along = self.lanes(direction);
        let chunks = all
            .par_chunks_mut(CHUNK)
            .zip(self.means.par_chunks(CHUNK * self.width));
        (chunks.enumerate()).for_each(|(chunk, (all, means))| {
            self.derivatives_from(chunk * CHUNK, means, &along, all)
        });
    }

    /// The same for the rows from `first` on, which have these means.
    pub(super) fn derivatives_from(
        &self,
        first: usize,
        means: &[Lanes],
        along: &[Lanes],
        all: &mut [[f32; 2]],
    ) {
        let (width, rows) = (self.width, &self.rows[first..]);
        unrolled!(width => for ((out, means), &(case, weight)) in all.iter_mut().zip(means.chunks_exact(width)).zip(rows) {
            let truths = &self.truths[case as usize * width..][..width];
            let [mut gradient, mut hessian] = [Lanes::splat(0.0); 2];
            for at in 0..width {
                let [g, h] = self.derivatives(means[at], truths[at]);
                let along = along[at];
                (gradient, hessian) = (gradient + g * along, hessian + h * (along * along));
            }
            *out = [weight * gradient.sum(), weight * hessian.sum()];
        })
    }

    /// For each leaf and output, the gradient and the Hessian of `rows`, which ascend.
    pub fn leaf_sums(&self, rows: &[u32], leaf_of: &[u32], leaves: usize) -> Vec<[f64; 2]> {
        let (outputs, width) = (self.outcome.outputs(), self.width);
        let chunk = |rows: &[u32]| {
            let mut sums = vec![[Lanes::splat(0.0); 2]; leaves * width];
            unrolled!(width => for &row in rows {
                let (means, truths, weight) = self.row(row as usize, width);
                let sums = &mut sums[leaf_of[row as usize] as usize * width..][..width];
                for at in 0..width {
                    let both = self.derivatives(means[at], truths[at]);
                    for (sum, part) in sums[at].iter_mut().zip(both) {
                        *sum += part * Lanes::splat(weight);
                    }
                }
            });
            sums
        };
        let size = (2 * CHUNK).max(16 * leaves);
        let chunks: Vec<_> = rows.par_chunks(size).map(chunk).collect();
        let mut totals = vec![[0.0; 2]; leaves * outputs];
        for sums in &chunks {
            for (totals, sums) in totals.chunks_mut(outputs).zip(sums.chunks(width)) {
                for (at, total) in totals.iter_mut().enumerate() {
                    total[0] += f64::from(sums[at / F32_LANES][0].0[at % F32_LANES]);
                    total[1] += f64::from(sums[at / F32_LANES][1].0[at % F32_LANES]);
                }
            }
        }
        totals
    }

    /// The gradient and the Hessian in some outputs.
    #[inline(always)]
    fn derivatives(&self, means: Lanes, truths: Lanes) -> [Lanes; 2] {
        let one = Lanes::splat(1.0);
        let hessian = if self.is_linear {
            one
        } else {
            means * (one - means)
        };
        [means - truths, hessian]
    }
}
