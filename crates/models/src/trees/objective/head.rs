//! One target's loss: each row's current means, their derivatives, and how a step moves them.
//!
//! The means themselves are kept, and not their logits. A step then multiplies the odds by a factor
//! that a leaf's rows share, and no row needs an exponential.

use rayon::prelude::*;

use super::lanes::{LANES, Lanes, factor, fill, multiply_add, reweighed, total};
use super::outcome::{Objective, Outcome};
use crate::math::simd::vectorized;
use crate::trees::chunk::CHUNK;

pub struct Head {
    pub outcome: Outcome,
    /// Whether the outputs are means, and not their logits.
    is_linear: bool,
    /// How many `Lanes` a row has.
    width: usize,
    means: Vec<Lanes>,
    /// For each label or, for a real target, each row.
    truths: Vec<Lanes>,
    /// Each row's place in `truths`, and its weight, which is 0 if its value is missing.
    rows: Vec<(u32, f32)>,
    /// The outputs before any tree.
    pub start: Vec<f64>,
}

impl Head {
    /// The first `trained` of `rows` set the start.
    pub fn new(
        objective: &Objective,
        rows: &[usize],
        weights: &[f64],
        trained: usize,
        is_linear: bool,
    ) -> Self {
        let (outcome, outputs) = (objective.outcome, objective.outcome.outputs());
        let (width, is_real) = (outputs.div_ceil(LANES), outcome == Outcome::Real);
        let values = rows.iter().map(|&row| objective.values[row]);
        let place = |(at, (value, &weight)): (usize, (f64, &f64))| match value.is_nan() {
            true => (0, 0.0),
            false => (
                if is_real { at as u32 } else { value as u32 },
                weight as f32,
            ),
        };
        let rows: Vec<(u32, f32)> = values.clone().zip(weights).enumerate().map(place).collect();
        let cases: Vec<f64> = match is_real {
            true => values
                .map(|value| if value.is_nan() { 0.0 } else { value })
                .collect(),
            false => (0..=outputs).map(|label| label as f64).collect(),
        };
        let mut masses = vec![0.0; cases.len()];
        (rows[..trained].iter()).for_each(|&(case, w)| masses[case as usize] += f64::from(w));
        let prior = if is_linear || is_real { 0.0 } else { 0.5 };
        let total = (masses.iter().sum::<f64>() + 2.0 * prior).max(f64::MIN_POSITIVE);
        let mean = |output| {
            let parts = cases
                .iter()
                .zip(&masses)
                .map(|(&v, m)| m * outcome.truth(v, output));
            (parts.sum::<f64>() + prior) / total
        };
        let means: Vec<f64> = (0..outputs).map(mean).collect();
        let start = means.iter().map(|&mean| match outcome {
            Outcome::Ranks(_) if !is_linear => (mean / (1.0 - mean)).ln(),
            Outcome::Classes(_) if !is_linear => mean.ln(),
            _ => mean,
        });
        let mut truths = vec![[0.0; LANES]; cases.len() * width];
        for (lanes, &value) in truths.chunks_mut(width).zip(&cases) {
            fill(
                lanes,
                (0..outputs).map(|output| outcome.truth(value, output) as f32),
            );
        }
        let mut first = vec![[0.0; LANES]; width];
        fill(&mut first, means.iter().map(|&mean| mean as f32));
        Self {
            outcome,
            is_linear: is_linear || is_real,
            width,
            means: first.repeat(rows.len()),
            truths,
            rows,
            start: start.map(|start| f64::from(start as f32)).collect(),
        }
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> (&[Lanes], &[Lanes], f32) {
        let (case, weight) = self.rows[row];
        let truths = &self.truths[case as usize * self.width..][..self.width];
        (
            &self.means[row * self.width..][..self.width],
            truths,
            weight,
        )
    }

    /// The gradient and the Hessian in some outputs.
    #[inline(always)]
    pub(super) fn derivatives(&self, means: &Lanes, truths: &Lanes) -> [Lanes; 2] {
        let mut both = [[0.0; LANES], [1.0; LANES]];
        for at in 0..LANES {
            both[0][at] = means[at] - truths[at];
        }
        if !self.is_linear {
            for at in 0..LANES {
                both[1][at] = means[at] * (1.0 - means[at]);
            }
        }
        both
    }

    /// Writes for each of the first rows the derivatives in one `output`, or summed over all.
    pub fn summed_derivatives(&self, output: Option<usize>, all: &mut [[f32; 2]]) {
        let mut mask = vec![[0.0; LANES]; self.width];
        let is_summed = |at| f32::from(output.is_none_or(|output| output == at));
        fill(&mut mask, (0..self.outcome.outputs()).map(is_summed));
        all.par_chunks_mut(CHUNK)
            .enumerate()
            .for_each(|(chunk, all)| {
                vectorized!(_isa => for (at, out) in all.iter_mut().enumerate() {
                    let (means, truths, weight) = self.row(chunk * CHUNK + at);
                    let mut sums = [[0.0; LANES]; 2];
                    for ((means, truths), mask) in means.iter().zip(truths).zip(&mask) {
                        let both = self.derivatives(means, truths);
                        sums[0] = multiply_add(sums[0], both[0], *mask);
                        sums[1] = multiply_add(sums[1], both[1], *mask);
                    }
                    *out = [weight * total(sums[0]), weight * total(sums[1])];
                })
            });
    }

    /// For each leaf and output, the gradient and the Hessian of `rows`, which ascend.
    pub fn leaf_sums(&self, rows: &[u32], leaf_of: &[u32], leaves: usize) -> Vec<[f64; 2]> {
        let chunk = |rows: &[u32]| {
            let mut sums = vec![[[0.0; LANES]; 2]; leaves * self.width];
            vectorized!(_isa => for &row in rows {
                let (means, truths, weight) = self.row(row as usize);
                let sums = &mut sums[leaf_of[row as usize] as usize * self.width..];
                for ((means, truths), sums) in means.iter().zip(truths).zip(sums) {
                    let both = self.derivatives(means, truths);
                    sums[0] = multiply_add(sums[0], both[0], [weight; LANES]);
                    sums[1] = multiply_add(sums[1], both[1], [weight; LANES]);
                }
            });
            sums
        };
        let outputs = self.outcome.outputs();
        let chunks: Vec<_> = rows.par_chunks(CHUNK.max(16 * leaves)).map(chunk).collect();
        let mut totals = vec![[0.0; 2]; leaves * outputs];
        for sums in &chunks {
            for (totals, sums) in totals.chunks_mut(outputs).zip(sums.chunks(self.width)) {
                for (at, total) in totals.iter_mut().enumerate() {
                    total[0] += f64::from(sums[at / LANES][0][at % LANES]);
                    total[1] += f64::from(sums[at / LANES][1][at % LANES]);
                }
            }
        }
        totals
    }

    /// Adds to each row the `steps` of its leaf, which are leaves by outputs.
    pub fn advance(&mut self, steps: &[f32], leaf_of: &[u32]) {
        let (outputs, width, is_linear) = (self.outcome.outputs(), self.width, self.is_linear);
        let is_softmax = matches!(self.outcome, Outcome::Classes(_));
        let mut changes = vec![[0.0; LANES]; steps.len() / outputs * width];
        for (lanes, steps) in changes.chunks_mut(width).zip(steps.chunks(outputs)) {
            fill(
                lanes,
                steps
                    .iter()
                    .copied()
                    .map(|s| if is_linear { s } else { factor(s) }),
            );
        }
        let chunks = self
            .means
            .par_chunks_mut(CHUNK * width)
            .zip(leaf_of.par_chunks(CHUNK));
        chunks.for_each(|(means, leaf_of)| {
            vectorized!(_isa => for (means, &leaf) in means.chunks_exact_mut(width).zip(leaf_of) {
                let changes = &changes[leaf as usize * width..][..width];
                let mut mass = 0.0;
                if is_softmax {
                    for (means, factors) in means.iter().zip(changes) {
                        mass += total(multiply_add([0.0; LANES], *means, *factors));
                    }
                }
                for (means, &changes) in means.iter_mut().zip(changes) {
                    *means = match is_linear {
                        true => multiply_add(*means, changes, [1.0; LANES]),
                        false => reweighed(*means, changes, is_softmax.then_some(mass)),
                    };
                }
            })
        });
    }
}
