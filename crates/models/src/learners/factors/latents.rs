//! The ordered probit link. Each rank is a latent normal number that fell between two thresholds
//! (Albert and Chib, 1993), and drawing those numbers leaves a least-squares problem.

use std::f64::consts::TAU;

use ndarray::{Array1, Array2};
use pulp::bytemuck::cast_slice_mut;
use rayon::prelude::*;

use super::rows::{CHUNK, Rows};
use crate::math::simd::{Isa, LANES, Vector, vectorized};
use crate::math::{Cholesky, Lanes, Random, exp, ln_one_plus};
use crate::ordinal::Link;

/// An interval further out than this many standard deviations is drawn as if it lay there.
const FAR: f64 = 6.0;
/// Stands for the outer ends of the lowest and the highest rank.
const UNBOUNDED: f64 = 1e6;
/// The biases answer the same residuals in the same sweep, so a full Newton step would overshoot.
const STEP: f64 = 0.5;

pub struct Latents {
    /// Positions among the present ranks.
    ranks: Vec<u8>,
    /// The roots of the rows' weights.
    roots: Vec<f32>,
    /// The ends of the ranks, of which the first and the last never move.
    ends: Vec<f64>,
}

/// For each end, the likelihood's slope, its curvature, and its curvature with the next end.
type Derivatives = Vec<[f64; 3]>;

impl Latents {
    pub fn new(ranks: &[usize], weights: &[f64], counts: &[f64]) -> Self {
        let inner = Link::Probit.thresholds(counts);
        Self {
            ranks: ranks.iter().map(|&rank| rank as u8).collect(),
            roots: weights.iter().map(|weight| weight.sqrt() as f32).collect(),
            ends: Vec::from_iter([-UNBOUNDED].into_iter().chain(inner).chain([UNBOUNDED])),
        }
    }

    pub fn thresholds(&self) -> &[f64] {
        &self.ends[1..self.ends.len() - 1]
    }

    /// Draws each row's latent target, and then moves the thresholds towards the likeliest. Gives
    /// the weighted sum of the squared residuals.
    pub fn draw(&mut self, rows: &mut Rows, precision: f32, random: &mut Random) -> f64 {
        let (layout, seed) = (rows.layout, random.next_u64());
        let draw_chunk = |(chunk, vectors): (usize, &mut [Lanes])| {
            let random = &mut Random::of_chunk(seed, chunk);
            let (mut derivatives, mut squares) = (vec![[0.0; 3]; self.ends.len()], 0.0);
            let numbers: &mut [f32] = cast_slice_mut(vectors);
            let batches = numbers.chunks_mut(BATCH * layout.lanes());
            let mut batch = Batch::default();
            for (first, numbers) in (chunk * CHUNK..).step_by(BATCH).zip(batches) {
                for (at, row) in numbers.chunks_exact(layout.lanes()).enumerate() {
                    let score = f64::from(row[layout.bias()] - row[layout.residual()]);
                    let root = row[layout.precision()] / self.roots[first + at];
                    let scale = f64::from(root * precision.sqrt());
                    let rank = usize::from(self.ranks[first + at]);
                    batch.scales[at] = scale;
                    batch.ends[0][at] = scale * (self.ends[rank] - score);
                    batch.ends[1][at] = scale * (self.ends[rank + 1] - score);
                    batch.draws[at] = random.uniform();
                }
                batch.draw();
                for (at, row) in numbers.chunks_exact_mut(layout.lanes()).enumerate() {
                    let (scale, rank) = (batch.scales[at], usize::from(self.ranks[first + at]));
                    let residual = (batch.draws[at] / scale) as f32;
                    row[layout.bias()] += residual - row[layout.residual()];
                    row[layout.residual()] = residual;
                    squares += f64::from(residual * row[layout.precision()]).powi(2);
                    let slope = scale * f64::from(self.roots[first + at]).powi(2);
                    let [[lower, upper], [a, b]] =
                        [&batch.ends, &batch.ratios].map(|both| [both[0][at], both[1][at]]);
                    derivatives[rank][0] -= slope * a;
                    derivatives[rank][1] += slope * scale * a * (a - lower);
                    derivatives[rank][2] -= slope * scale * a * b;
                    derivatives[rank + 1][0] += slope * b;
                    derivatives[rank + 1][1] += slope * scale * b * (b + upper);
                }
            }
            (derivatives, squares)
        };
        let chunks: Vec<_> = rows.chunks().enumerate().map(draw_chunk).collect();
        let total = |end: usize, at: usize| chunks.iter().map(|one| one.0[end][at]).sum::<f64>();
        let inner = 1..self.ends.len() - 1;
        self.step(
            inner
                .map(|end| [0, 1, 2].map(|at| total(end, at)))
                .collect(),
        );
        chunks.iter().map(|one| one.1).sum()
    }

    /// A damped Newton step, in which no threshold goes over a third of the way to the next.
    fn step(&mut self, derivatives: Derivatives) {
        let count = derivatives.len();
        let curvatures = Array2::from_shape_fn((count, count), |(a, b)| match a.abs_diff(b) {
            // Where the ranks are separated, the likelihood is flat.
            0 => derivatives[a][1] + 1.0,
            1 => derivatives[a.min(b)][2],
            _ => 0.0,
        });
        let slopes = Array1::from_iter(derivatives.iter().map(|one| one[0]));
        let steps = Cholesky::of(curvatures.view(), 1e-12).solve(slopes.view());
        let gap = |at: usize| (self.ends[at + 1] - self.ends[at]).min(3.0);
        let mut share = STEP;
        for at in 0..=count {
            let step = |at: usize| steps.get(at).copied().unwrap_or(0.0);
            let closing = step(at.wrapping_sub(1)) - step(at);
            if 3.0 * share * closing > gap(at) {
                share = gap(at) / (3.0 * closing);
            }
        }
        (self.ends[1..].iter_mut().zip(steps)).for_each(|(end, step)| *end += share * step);
    }
}

const BATCH: usize = 64;

/// Standard normal numbers to draw, each between two ends.
struct Batch {
    scales: [f64; BATCH],
    ends: [[f64; BATCH]; 2],
    /// Uniform numbers, and then the draws.
    draws: [f64; BATCH],
    /// The density at each end, over the probability between the ends.
    ratios: [[f64; BATCH]; 2],
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            scales: [1.0; BATCH],
            ends: [[-1.0; BATCH], [1.0; BATCH]],
            draws: [0.5; BATCH],
            ratios: [[0.0; BATCH]; 2],
        }
    }
}

impl Batch {
    fn draw(&mut self) {
        vectorized!(isa => for at in (0..BATCH).step_by(LANES) {
            let (zero, one) = (isa.splat(0.0), isa.splat(1.0));
            let (lower, upper) = (load(isa, &self.ends[0], at), load(isa, &self.ends[1], at));
            // Mirrored into the lower tail, where probabilities keep their digits.
            let middle = lower + upper;
            let low = middle.if_below(zero, lower, zero - upper);
            let high = middle.if_below(zero, upper, zero - lower);
            let shift = (high + FAR).min(zero);
            let (low, high) = (low - shift, high - shift);
            let ((at_low, below), (at_high, up_to)) = (normal(isa, low), normal(isa, high));
            let mass = (up_to - below).max(isa.splat(1e-30));
            let drawn = quantile(isa, load(isa, &self.draws, at).mul_add(mass, below));
            let drawn = drawn.max(low).min(high) + shift;
            store(&mut self.draws, at, middle.if_below(zero, drawn, zero - drawn));
            let (at_low, at_high) = (at_low * (one / mass), at_high * (one / mass));
            store(&mut self.ratios[0], at, middle.if_below(zero, at_low, at_high));
            store(&mut self.ratios[1], at, middle.if_below(zero, at_high, at_low));
            store(&mut self.ends[0], at, middle.if_below(zero, low, zero - high));
            store(&mut self.ends[1], at, middle.if_below(zero, high, zero - low));
        });
    }
}

#[inline(always)]
fn load<I: Isa>(isa: I, all: &[f64; BATCH], at: usize) -> Vector<I> {
    isa.load(Lanes([all[at], all[at + 1], all[at + 2], all[at + 3]]))
}

#[inline(always)]
fn store<I: Isa>(all: &mut [f64; BATCH], at: usize, vector: Vector<I>) {
    all[at..at + LANES].copy_from_slice(&vector.quad().0);
}

/// The standard normal density, and its integral to 1e-7 (Abramowitz and Stegun, 26.2.17).
#[inline(always)]
fn normal<I: Isa>(isa: I, x: Vector<I>) -> (Vector<I>, Vector<I>) {
    const TERMS: [f64; 5] = [
        1.330274429,
        -1.821255978,
        1.781477937,
        -0.356563782,
        0.31938153,
    ];
    let (density, one) = (exp(isa, x * x * -0.5) * TAU.sqrt().recip(), isa.splat(1.0));
    let (t, mut series) = (one / (x.abs() * 0.2316419 + 1.0), isa.splat(0.0));
    for term in TERMS {
        series = (series + term) * t;
    }
    let tail = density * series;
    (density, x.if_below(isa.splat(0.0), tail, one - tail))
}

/// The standard normal quantile, to 5e-4 (Abramowitz and Stegun, 26.2.23).
#[inline(always)]
fn quantile<I: Isa>(isa: I, share: Vector<I>) -> Vector<I> {
    let (zero, one) = (isa.splat(0.0), isa.splat(1.0));
    let tail = share.min(one - share).max(isa.splat(1e-30));
    let t = (ln_one_plus(isa, one / tail - 1.0) * 2.0).sqrt();
    let above = (t * 0.010328 + 0.802853) * t + 2.515517;
    let below = ((t * 0.001308 + 0.189269) * t + 1.432788) * t + 1.0;
    let distance = t - above / below;
    share.if_below(isa.splat(0.5), zero - distance, distance)
}

/// Standard normal numbers. Their count is a multiple of four.
pub fn fill_normal(out: &mut [f32], random: &mut Random) {
    vectorized!(isa => for quad in out.as_chunks_mut::<LANES>().0 {
        let shares = [random.uniform(), random.uniform(), random.uniform(), random.uniform()];
        let [a, b, c, d] = quantile(isa, isa.load(Lanes(shares))).quad().0;
        *quad = [a as f32, b as f32, c as f32, d as f32];
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_have_the_truncated_normals_mean() {
        let random = &mut Random::new(1);
        for (lower, upper) in [
            (-UNBOUNDED, -1.0),
            (-0.5, 2.0),
            (3.0, 3.1),
            (4.0, UNBOUNDED),
        ] {
            // By libm's error function. The mean is the loss's slope when both ends move.
            let slopes = Link::Probit.interval([Some(lower), Some(upper)]).slopes;
            let (mut batch, mut sum) = (Batch::default(), 0.0);
            for _ in 0..1000 {
                batch.ends = [[lower; BATCH], [upper; BATCH]];
                batch.draws.fill_with(|| random.uniform());
                batch.draw();
                assert!(batch.draws.iter().all(|z| (lower..=upper).contains(z)));
                sum += batch.draws.iter().sum::<f64>();
            }
            let mean = sum / (1000 * BATCH) as f64;
            assert!(
                (mean - slopes[0] - slopes[1]).abs() < 0.01,
                "{lower} {mean}"
            );
            assert!((batch.ratios[0][0] - slopes[0]).abs() < 0.02, "{lower}");
            assert!((batch.ratios[1][0] + slopes[1]).abs() < 0.02, "{lower}");
        }
    }
}
