//! What the sampler keeps for each training row, and the two passes over it for a field.

use pulp::bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;

use super::field::Field;
use crate::contract::Training;
use crate::math::simd::{prefetch, unrolled};
use crate::math::{F32_LANES, Lanes};

/// Rows that a thread takes at once. It is fixed, so that sums do not depend on the threads.
pub const CHUNK: usize = 4096;
/// Rows that are gathered before their products are summed.
const BATCH: usize = 64;
/// How many rows ahead memory is asked for.
const AHEAD: usize = 24;
/// Rows of a Gram matrix that are summed at once.
const STRIP: usize = 4;

/// Rows and values are both vectors of the factors and three more numbers, so that with ten
/// dimensions each is 64 bytes.
///
/// | Lane | A row | A value |
/// |---|---|---|
/// | The factors | Their sum over its values | Its own |
/// | [`bias`](Self::bias) | Its latent target | Its bias |
/// | [`residual`](Self::residual) | That less its score | The variance of its part in a score |
/// | [`precision`](Self::precision) | The root of its weight times its values' precisions | The precision of its rows' noise |
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub dimensions: usize,
}

impl Layout {
    pub fn new(dimensions: usize) -> Self {
        Self { dimensions }
    }

    pub fn bias(self) -> usize {
        self.dimensions
    }

    pub fn residual(self) -> usize {
        self.dimensions + 1
    }

    pub fn precision(self) -> usize {
        self.dimensions + 2
    }

    /// The factors and the bias.
    pub fn parameters(self) -> usize {
        self.dimensions + 1
    }

    /// In [`Lanes`].
    pub fn width(self) -> usize {
        (self.dimensions + 3).div_ceil(F32_LANES)
    }

    pub fn lanes(self) -> usize {
        self.width() * F32_LANES
    }
}

/// The training rows, as one field reads them.
pub struct Index {
    pub value_of: Vec<u32>,
    /// Empty where every amount is 1.
    amounts: Vec<f32>,
    /// The rows of each value in turn.
    sorted: Vec<u32>,
    starts: Vec<usize>,
    /// The summed weight of each value's rows.
    pub masses: Vec<f32>,
}

impl Index {
    pub fn new(field: &Field, training: &Training, weights: &[f64]) -> Self {
        let read = |&row: &usize| {
            let cells = training.data.frame.cells.row(row);
            let (value, amount) = field.read(cells.to_slice().expect("it is row-major"));
            (value as u32, amount)
        };
        let (value_of, mut amounts): (Vec<_>, Vec<_>) = training.rows.iter().map(read).unzip();
        if amounts.iter().all(|&amount| amount == 1.0) {
            amounts = Vec::new();
        }
        let mut starts = vec![0; field.values() + 1];
        (value_of.iter()).for_each(|&value| starts[value as usize + 1] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let (mut sorted, mut next) = (vec![0; value_of.len()], starts.clone());
        for (row, &value) in (0..).zip(&value_of) {
            sorted[next[value as usize]] = row;
            next[value as usize] += 1;
        }
        let mass = |ends: &[usize]| {
            let rows = sorted[ends[0]..ends[1]].iter();
            rows.map(|&row| weights[row as usize]).sum::<f64>() as f32
        };
        Self {
            masses: starts.windows(2).map(mass).collect(),
            value_of,
            amounts,
            sorted,
            starts,
        }
    }

    pub fn count(&self, value: usize) -> usize {
        self.starts[value + 1] - self.starts[value]
    }

    #[inline(always)]
    pub fn amount(&self, row: usize) -> f32 {
        self.amounts.get(row).copied().unwrap_or(1.0)
    }

    /// Writes to `gram` the lower triangle of the weighted sum of h h' over a value's rows. There h
    /// is the score's gradient by the value's parameters, which are now `own`, and then the residual.
    pub fn gram(&self, rows: &Rows, value: usize, own: &[Lanes], gram: &mut Gram) {
        let (start, end) = (self.starts[value], self.starts[value + 1]);
        gram.sums.fill(Lanes::ZERO);
        if end - start <= CHUNK {
            return self.add_to_gram(rows, start..end, own, gram);
        }
        let part = |start: usize| {
            let mut part = Gram::new(rows.layout);
            self.add_to_gram(rows, start..end.min(start + CHUNK), own, &mut part);
            part.sums
        };
        let starts = (start..end).into_par_iter().step_by(CHUNK);
        for part in starts.map(part).collect::<Vec<_>>() {
            (gram.sums.iter_mut().zip(part)).for_each(|(sum, part)| *sum += part);
        }
    }

    fn add_to_gram(
        &self,
        rows: &Rows,
        places: std::ops::Range<usize>,
        own: &[Lanes],
        gram: &mut Gram,
    ) {
        let (layout, width) = (rows.layout, rows.layout.width());
        let (all, Gram { sums, batch, .. }) = (rows.vectors(), gram);
        unrolled!(width => for start in places.clone().step_by(BATCH) {
            let batch = &mut batch[..BATCH.min(places.end - start) * width];
            for (place, gradient) in (start..).zip(batch.chunks_exact_mut(width)) {
                if let Some(&later) = self.sorted.get(place + AHEAD) {
                    prefetch(all, later as usize * width);
                }
                let row = self.sorted[place] as usize;
                let (vector, amount) = (&all[row * width..][..width], self.amount(row));
                let numbers: &[f32] = cast_slice(vector);
                let root = numbers[layout.precision()];
                for at in 0..width {
                    let others = vector[at] - Lanes::splat(amount) * own[at];
                    gradient[at] = Lanes::splat(root * amount) * others;
                }
                let gradient: &mut [f32] = cast_slice_mut(gradient);
                gradient[layout.bias()] = root * amount;
                gradient[layout.residual()] = root * numbers[layout.residual()];
            }
            for first in (0..=layout.residual()).step_by(STRIP) {
                let (part, lane) = (first / F32_LANES, first % F32_LANES / STRIP * STRIP);
                for at in 0..=part {
                    let mut strip = [Lanes::ZERO; STRIP];
                    for gradient in batch.chunks_exact(width) {
                        for (next, sum) in strip.iter_mut().enumerate() {
                            *sum += Lanes::splat(gradient[part].0[lane + next]) * gradient[at];
                        }
                    }
                    for (next, sum) in strip.into_iter().enumerate() {
                        sums[(first + next) * width + at] += sum;
                    }
                }
            }
        });
    }
}

/// A Gram matrix, and the room to gather its rows in.
pub struct Gram {
    sums: Vec<Lanes>,
    batch: Vec<Lanes>,
    lanes: usize,
}

impl Gram {
    pub fn new(layout: Layout) -> Self {
        Self {
            sums: vec![Lanes::ZERO; layout.lanes() * layout.width()],
            batch: vec![Lanes::ZERO; BATCH * layout.width()],
            lanes: layout.lanes(),
        }
    }

    /// A row, up to the diagonal.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &cast_slice(&self.sums)[row * self.lanes..][..=row]
    }
}

pub struct Rows {
    pub layout: Layout,
    /// With a spare element, so that the rows can begin on a cache line.
    storage: Vec<Lanes>,
}

impl Rows {
    /// With scores of 0.
    pub fn new(layout: Layout, weights: &[f64]) -> Self {
        let storage = vec![Lanes::ZERO; weights.len() * layout.width() + 1];
        let mut rows = Self { layout, storage };
        for (row, weight) in rows.numbers().zip(weights) {
            row[layout.precision()] = weight.sqrt() as f32;
        }
        rows
    }

    fn span(&self) -> std::ops::Range<usize> {
        let start = usize::from(!self.storage.as_ptr().addr().is_multiple_of(64));
        start..start + self.storage.len() - 1
    }

    fn vectors(&self) -> &[Lanes] {
        &self.storage[self.span()]
    }

    pub fn numbers(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let span = self.span();
        cast_slice_mut(&mut self.storage[span]).chunks_exact_mut(self.layout.lanes())
    }

    /// Chunks of [`CHUNK`] rows.
    pub fn chunks(&mut self) -> impl IndexedParallelIterator<Item = &mut [Lanes]> {
        let span = self.span();
        self.storage[span].par_chunks_mut(CHUNK * self.layout.width())
    }

    /// Follows a change of a field's values. Each of `changes` has the rise of the factors and the
    /// bias, then the dot product of that rise with the old factors, then the root of the ratio of
    /// the precisions.
    pub fn update(&mut self, index: &Index, changes: &[Lanes]) {
        let (layout, width) = (self.layout, self.layout.width());
        let mut is_factor = vec![Lanes::ZERO; width];
        Lanes::write(&mut is_factor, (0..layout.dimensions).map(|_| 1.0));
        self.chunks().enumerate().for_each(|(chunk, vectors)| {
            unrolled!(width => {
                for (row, vector) in (chunk * CHUNK..).zip(vectors.chunks_exact_mut(width)) {
                    if let Some(&later) = index.value_of.get(row + AHEAD) {
                        prefetch(changes, later as usize * width);
                    }
                    let change = &changes[index.value_of[row] as usize * width..][..width];
                    let (amount, mut products) = (index.amount(row), Lanes::ZERO);
                    for at in 0..width {
                        let rise = change[at] * is_factor[at];
                        products += rise * vector[at];
                        vector[at] += Lanes::splat(amount) * rise;
                    }
                    let (change, numbers): (&[f32], &mut [f32]) =
                        (cast_slice(change), cast_slice_mut(vector));
                    let others = products.sum() - amount * change[layout.residual()];
                    numbers[layout.residual()] -= amount * (change[layout.bias()] + others);
                    numbers[layout.precision()] *= change[layout.precision()];
                }
            });
        });
    }
}
