//! One target's state: each row's current means, and how a step moves them.
//!
//! The means themselves are kept, and not their logits. A step then multiplies the odds by a factor
//! that a leaf's rows share, and no row needs an exponential.

use std::mem::take;

use rayon::prelude::*;

use super::outcome::{Outcome, TreeTarget};
use crate::math::simd::unrolled;
use crate::math::{F32_LANES, Lanes};
use crate::trees::chunk::CHUNK;

/// Probabilities stay where `f32` can still move them.
const LEAST: f32 = 1e-9;
const MOST: f32 = 1.0 - 1e-6;

pub struct TargetState {
    pub outcome: Outcome,
    /// Whether the outputs are means, and not their logits.
    pub(super) is_linear: bool,
    /// How many `Lanes` a row has.
    pub(super) width: usize,
    pub(super) means: Vec<Lanes>,
    /// For each label or, for a real target, each row.
    pub(super) truths: Vec<Lanes>,
    /// Each row's place in `truths`, and its weight, which is 0 if its value is missing.
    pub(super) rows: Vec<(u32, f32)>,
    /// Each training row's gradient and Hessian, summed over the outputs. Classes have none.
    pub summed: Vec<[f32; 2]>,
    /// The outputs before any tree.
    pub start: Vec<f64>,
}

impl TargetState {
    /// The first `train_len` of `rows` set the start.
    pub fn new(
        objective: &TreeTarget,
        rows: &[usize],
        weights: &[f64],
        train_len: usize,
        is_linear: bool,
    ) -> Self {
        let (outcome, outputs) = (objective.outcome, objective.outcome.outputs());
        let (width, is_real) = (outputs.div_ceil(F32_LANES), outcome == Outcome::Real);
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
        (rows[..train_len].iter()).for_each(|&(case, w)| masses[case as usize] += f64::from(w));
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
        let mut truths = vec![Lanes::splat(0.0); cases.len() * width];
        for (lanes, &value) in truths.chunks_mut(width).zip(&cases) {
            Lanes::write(
                lanes,
                (0..outputs).map(|output| outcome.truth(value, output) as f32),
            );
        }
        let mut first = vec![Lanes::splat(0.0); width];
        Lanes::write(&mut first, means.iter().map(|&mean| mean as f32));
        let mut head = Self {
            outcome,
            is_linear: is_linear || is_real,
            width,
            means: first.repeat(rows.len()),
            truths,
            rows,
            summed: Vec::new(),
            start: start.map(|start| f64::from(start as f32)).collect(),
        };
        if !matches!(outcome, Outcome::Classes(_)) {
            let mut summed = vec![[0.0; 2]; train_len];
            head.derivatives_along(&vec![1.0; outputs], &mut summed);
            head.summed = summed;
        }
        head
    }

    /// Adds to each row the `steps` of its leaf, which are leaves by outputs.
    pub fn advance(&mut self, steps: &[f32], leaf_of: &[u32]) {
        let (outputs, width, is_linear) = (self.outcome.outputs(), self.width, self.is_linear);
        let is_softmax = matches!(self.outcome, Outcome::Classes(_));
        let mut changes = vec![Lanes::splat(0.0); steps.len() / outputs * width];
        let change = |&step: &f32| if is_linear { step } else { factor(step) };
        for (lanes, steps) in changes.chunks_mut(width).zip(steps.chunks(outputs)) {
            Lanes::write(lanes, steps.iter().map(change));
        }
        let (mut all, mut summed) = (take(&mut self.means), take(&mut self.summed));
        let mut sums = Vec::from_iter(summed.chunks_mut(CHUNK));
        sums.resize_with(leaf_of.len().div_ceil(CHUNK), Default::default);
        let together = self.lanes(&vec![1.0; outputs]);
        let chunks = all
            .par_chunks_mut(CHUNK * width)
            .zip(leaf_of.par_chunks(CHUNK));
        chunks.zip(sums).enumerate().for_each(|(chunk, ((means, leaf_of), sums))| {
            unrolled!(width => for (means, &leaf) in means.chunks_exact_mut(width).zip(leaf_of) {
                let changes = &changes[leaf as usize * width..][..width];
                let mut mass = Lanes::splat(0.0);
                if is_softmax {
                    for (&means, &factors) in means.iter().zip(changes) {
                        mass += means * factors;
                    }
                    mass = Lanes::splat(mass.sum());
                }
                for (means, &changes) in means.iter_mut().zip(changes) {
                    let old = *means;
                    if is_linear {
                        *means = old + changes;
                    } else {
                        let (raised, rest) = (old * changes, Lanes::splat(1.0) - old);
                        let mass = if is_softmax { mass } else { raised + rest };
                        *means = (raised / mass).clamp(LEAST, MOST);
                    }
                }
            });
            // Now, while the means are in the cache.
            self.derivatives_from(chunk * CHUNK, means, &together, sums);
        });
        (self.means, self.summed) = (all, summed);
    }

    /// A number for each output, laid out as a row's means are.
    pub(super) fn lanes(&self, values: &[f32]) -> Vec<Lanes> {
        let mut lanes = vec![Lanes::splat(0.0); self.width];
        Lanes::write(&mut lanes, values.iter().copied());
        lanes
    }

    /// A row's means, what they should be, and its weight.
    #[inline(always)]
    pub(super) fn row(&self, row: usize, width: usize) -> (&[Lanes], &[Lanes], f32) {
        let (case, weight) = self.rows[row];
        let truths = &self.truths[case as usize * width..][..width];
        (&self.means[row * width..][..width], truths, weight)
    }
}

/// exp(step), by its Padé approximant for the small steps that nearly all are.
fn factor(step: f32) -> f32 {
    const SMALL: f32 = 0.2;
    const LARGEST: f32 = 30.0;
    if step.abs() > SMALL {
        return f64::from(step.clamp(-LARGEST, LARGEST)).exp() as f32;
    }
    let even = 12.0 + step * step;
    (even + 6.0 * step) / (even - 6.0 * step)
}
