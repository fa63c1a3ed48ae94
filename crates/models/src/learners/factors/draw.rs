//! One Gibbs step for a field: given the other fields, its values are independent normal blocks.

use pulp::bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;

use super::field::{Field, UNKNOWN};
use super::latents::fill_normal;
use super::predictor::Embedding;
use super::rows::{Gram, Index, Layout, Rows};
use crate::math::simd::widest;
use crate::math::{F32_LANES, Lanes, Random};

/// Values that a thread takes at once.
const CHUNK: usize = 8 * F32_LANES;
/// With fewer rows, the unknown value is not learned: it would be some one user's.
const UNKNOWN_ROWS: usize = 10;
/// The prior of a variance weighs as much as this many values.
const PRIOR_VALUES: f32 = 2.0;
/// A number or a small category has too few values to tell its own variance.
const PRIOR_OF_FEW_VALUES: f32 = 10.0;
/// The prior that a value's rows are as noisy as any weighs as much as this many rows.
const PRIOR_ROWS: f32 = 30.0;
/// Keeps a matrix of millions of rows positive definite in single precision.
const DAMPING: f32 = 1.0 + 1e-4;

pub struct Sampler {
    field: Field,
    index: Index,
    layout: Layout,
    /// The latest draw of each value.
    drawn: Vec<Lanes>,
    /// The running mean of each value's conditional mean, which is less noisy than its draw.
    means: Vec<Lanes>,
    changes: Vec<Lanes>,
    /// For each parameter, the variance of its prior: as first assumed, and as learned.
    assumed: Vec<f32>,
    variances: Vec<f32>,
    /// For each parameter, the mean square of the score's gradient by it.
    squares: Vec<f32>,
}

/// What a sweep holds fixed while it goes through the fields.
#[derive(Clone, Copy)]
pub struct Sweep {
    /// The precision of the noise of a row of weight 1.
    pub precision: f32,
    /// The weight of this sweep in the running means.
    pub weight: f32,
}

impl Sampler {
    /// `share` is the field's part of the prior variance of all products, and of all biases.
    pub fn new(field: Field, index: Index, layout: Layout, share: [f32; 2]) -> Self {
        let mut drawn = vec![Lanes::ZERO; field.values() * layout.width()];
        for value in cast_slice_mut::<_, f32>(&mut drawn).chunks_exact_mut(layout.lanes()) {
            value[layout.precision()] = 1.0;
        }
        // All biases together, and all products together, are about as large as the noise.
        let of_factor = 1.5 * share[0] / (layout.dimensions as f32).sqrt();
        let mut assumed = vec![of_factor; layout.dimensions];
        assumed.push(share[1]);
        Self {
            field,
            index,
            layout,
            means: drawn.clone(),
            changes: drawn.clone(),
            drawn,
            variances: assumed.clone(),
            assumed,
            squares: vec![0.0; layout.parameters()],
        }
    }

    /// Draws every value and then the prior's variances, and brings `rows` up to date.
    pub fn step(&mut self, rows: &mut Rows, sweep: Sweep, random: &mut Random) {
        let (layout, seed) = (self.layout, random.next_u64());
        let values = self.field.values() as f32;
        let step = Step {
            index: &self.index,
            rows,
            sweep,
            variances: &self.variances,
            squares: &self.squares,
            temperature: values / (values + 2.0 * layout.dimensions as f32),
            has_own_noise: !matches!(self.field, Field::Number { .. }),
        };
        let size = CHUNK * layout.width();
        let chunks = (
            self.drawn.par_chunks_mut(size),
            self.means.par_chunks_mut(size),
            self.changes.par_chunks_mut(size),
        );
        let draw = |(at, (drawn, means, changes))| {
            let random = &mut Random::of_chunk(seed, at);
            step.draw_chunk(at * CHUNK, drawn, means, changes, random)
        };
        let totals: Vec<Totals> = chunks.into_par_iter().enumerate().map(draw).collect();
        let total = |of: &dyn Fn(&Totals) -> f32| totals.iter().map(of).sum::<f32>();
        let mass = total(&|one| one.gradients[layout.bias()]).max(f32::MIN_POSITIVE);
        let prior = match self.field.many_labels() {
            Some(_) => PRIOR_VALUES,
            None => PRIOR_OF_FEW_VALUES,
        };
        let count = prior + total(&|one| one.values);
        for at in 0..layout.parameters() {
            self.squares[at] = total(&|one| one.gradients[at]) / mass;
            let squares = prior * self.assumed[at] + total(&|one| one.parameters[at]);
            self.variances[at] = squares / count;
        }
        rows.update(&self.index, &self.changes);
    }

    /// The posterior means. An unknown value that was not learned stands for a random row's.
    pub fn finish(mut self) -> Embedding {
        let (layout, index) = (self.layout, &self.index);
        let numbers: &mut [f32] = cast_slice_mut(&mut self.means);
        let mut vectors =
            ndarray::Array2::from_shape_fn((self.field.values(), layout.precision() + 1), |at| {
                numbers[at.0 * layout.lanes() + at.1]
            });
        if index.count(UNKNOWN) < UNKNOWN_ROWS {
            let mut sums = vec![[0.0; 2]; layout.parameters()];
            let rows = index.value_of.iter().enumerate();
            for (row, &value) in rows.filter(|(_, value)| **value as usize != UNKNOWN) {
                for (sums, &own) in sums.iter_mut().zip(vectors.row(value as usize)) {
                    let own = f64::from(index.amount(row) * own);
                    *sums = [sums[0] + own, sums[1] + own * own];
                }
            }
            let count = (index.value_of.len() - index.count(UNKNOWN)).max(1) as f64;
            let mut unknown = vectors.row_mut(UNKNOWN);
            (unknown[layout.residual()], unknown[layout.precision()]) = (0.0, 1.0);
            for (at, [mean, square]) in sums.iter().map(|one| one.map(|s| s / count)).enumerate() {
                unknown[at] = mean as f32;
                unknown[layout.residual()] +=
                    self.squares[at] * (square - mean * mean).max(0.0) as f32;
            }
        }
        Embedding {
            field: self.field,
            vectors,
            squares: self.squares,
        }
    }
}

/// Sums over the values that have rows.
struct Totals {
    values: f32,
    /// For each parameter, of its square and of the square of the score's gradient by it.
    parameters: Vec<f32>,
    gradients: Vec<f32>,
}

struct Step<'a> {
    index: &'a Index,
    rows: &'a Rows,
    sweep: Sweep,
    variances: &'a [f32],
    squares: &'a [f32],
    /// The share of a draw's deviation that is applied. Nothing holds the factors of a few values
    /// to their directions, so full draws would turn them, and their running mean would vanish.
    temperature: f32,
    has_own_noise: bool,
}

impl Step<'_> {
    /// Draws the values from `first` on, one in each lane.
    fn draw_chunk(
        &self,
        first: usize,
        drawn: &mut [Lanes],
        means: &mut [Lanes],
        changes: &mut [Lanes],
        random: &mut Random,
    ) -> Totals {
        let layout = self.rows.layout;
        let (size, width, count) = (layout.parameters(), layout.width(), drawn.len());
        let mut totals = Totals {
            values: 0.0,
            parameters: vec![0.0; size],
            gradients: vec![0.0; size],
        };
        let (mut gram, mut matrix) = (Gram::new(layout), vec![Lanes::ZERO; size * size]);
        let [mut rise, mut deviation] = [(); 2].map(|()| vec![Lanes::ZERO; size]);
        for start in (0..count / width).step_by(F32_LANES) {
            let batch = (start..count / width).take(F32_LANES).enumerate();
            let span = |value: usize| value * width..(value + 1) * width;
            let mut precisions = [1.0; F32_LANES];
            for (lane, value) in batch.clone() {
                let own = &drawn[span(value)];
                self.index.gram(self.rows, first + value, own, &mut gram);
                let (own, mass): (&[f32], _) = (cast_slice(own), self.index.masses[first + value]);
                // The Gram matrix holds the value's old precision.
                let mut scale = self.sweep.precision / own[layout.precision()];
                if self.has_own_noise {
                    let squares = scale * gram.row(layout.residual())[layout.residual()];
                    precisions[lane] = (PRIOR_ROWS + mass) / (PRIOR_ROWS + squares);
                }
                scale *= precisions[lane];
                for at in 0..size {
                    for (entry, sum) in matrix[at * size..].iter_mut().zip(gram.row(at)) {
                        entry.0[lane] = scale * sum;
                    }
                    totals.gradients[at] += gram.row(at)[at];
                    rise[at].0[lane] =
                        scale * gram.row(layout.residual())[at] - own[at] / self.variances[at];
                }
            }
            fill_normal(cast_slice_mut(&mut deviation), random);
            widest(
                #[inline(always)]
                || solve(&mut matrix, self.variances, &mut rise, &mut deviation),
            );
            for (lane, value) in batch {
                let [drawn, mean, change] = [&mut *drawn, &mut *means, &mut *changes]
                    .map(|all| cast_slice_mut::<_, f32>(&mut all[span(value)]));
                let has_rows = f32::from(self.index.count(first + value) > 0);
                let mut average = |at: usize, new: f32| {
                    mean[at] += self.sweep.weight * (new - mean[at]);
                };
                let (mut variance, mut product) = (0.0, 0.0);
                for at in 0..size {
                    let (rise, deviation) = (rise[at].0[lane], deviation[at].0[lane]);
                    average(at, drawn[at] + rise);
                    variance += self.squares[at] * deviation * deviation;
                    totals.parameters[at] += has_rows * (drawn[at] + rise + deviation).powi(2);
                    change[at] = rise + self.temperature * deviation;
                    product += f32::from(at != layout.bias()) * change[at] * drawn[at];
                    drawn[at] += change[at];
                }
                totals.values += has_rows;
                average(layout.residual(), variance);
                average(layout.precision(), precisions[lane]);
                let old = std::mem::replace(&mut drawn[layout.precision()], precisions[lane]);
                change[layout.residual()] = product;
                change[layout.precision()] = (precisions[lane] / old).sqrt();
            }
        }
        totals
    }
}

/// In each lane, with L L' the `matrix` plus the prior's precisions: solves L L' x = `rise` and
/// L' x = `normals`, in place. The second is a deviation with the inverse as its covariance.
#[inline(always)]
pub fn solve(matrix: &mut [Lanes], variances: &[f32], rise: &mut [Lanes], normals: &mut [Lanes]) {
    let size = variances.len();
    // The diagonal holds the reciprocals of L's.
    for row in 0..size {
        let (above, own) = matrix.split_at_mut(row * size);
        let prior = variances[row].recip();
        let mut pivot = own[row] * Lanes::splat(DAMPING) + Lanes::splat(prior);
        for (column, other) in above.chunks_exact(size).enumerate() {
            let mut entry = own[column];
            for (&own, &other) in own[..column].iter().zip(other) {
                entry = entry - own * other;
            }
            own[column] = entry * other[column];
            pivot = pivot - own[column] * own[column];
            rise[row] = rise[row] - own[column] * rise[column];
        }
        own[row] = Lanes::splat(1.0) / pivot.clamp(prior, f32::MAX).sqrt();
        rise[row] = rise[row] * own[row];
    }
    for (row, own) in matrix.chunks_exact(size).enumerate().rev() {
        for x in [&mut *rise, &mut *normals] {
            x[row] = x[row] * own[row];
            for column in 0..row {
                x[column] = x[column] - own[column] * x[row];
            }
        }
    }
}
