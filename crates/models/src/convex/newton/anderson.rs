//! Anderson acceleration of a fixed-point iteration x <- x + r(x).
//!
//! It moves to the combination of recent images x + r whose residuals best cancel.

use crate::math::simd::{LANES, Quad, flat, vectorized};
use crate::math::{add_dots, combine, mix, update};

const MEMORY: usize = 8;

pub struct Anderson {
    /// Changes between successive residuals, and between successive images: rings of vectors.
    residual_changes: Vec<Quad>,
    image_changes: Vec<Quad>,
    /// The dot products of the residual changes.
    gram: [[f64; MEMORY]; MEMORY],
    residual: Vec<Quad>,
    image: Vec<Quad>,
    /// Points seen since the last restart.
    seen: usize,
}

impl Anderson {
    pub fn new(length: usize) -> Self {
        Self {
            residual_changes: vec![Quad::ZERO; MEMORY * length],
            image_changes: vec![Quad::ZERO; MEMORY * length],
            gram: [[0.0; MEMORY]; MEMORY],
            residual: vec![Quad::ZERO; length],
            image: vec![Quad::ZERO; length],
            seen: 0,
        }
    }

    pub fn restart(&mut self) {
        self.seen = 0;
    }

    /// Replaces the last extrapolation by the plain step. Returns whether there was one.
    pub fn undo_extrapolation(&mut self, point: &mut [Quad]) -> bool {
        let extrapolated = self.seen > 1;
        if extrapolated {
            point.copy_from_slice(&self.image);
            self.restart();
        }
        extrapolated
    }

    /// Moves `point`, whose residual is given, to the next one.
    pub fn advance(&mut self, point: &mut [Quad], residual: &[Quad], relaxation: f64) {
        update(1.0, point, relaxation, residual);
        let (length, count) = (point.len(), self.seen.min(MEMORY));
        let newest = (self.seen + MEMORY - 1) % MEMORY;
        let slot = newest * length..(newest + 1) * length;
        mix(
            &mut self.residual_changes[slot.clone()],
            (1.0, residual),
            (-1.0, &self.residual),
        );
        mix(
            &mut self.image_changes[slot.clone()],
            (1.0, point),
            (-1.0, &self.image),
        );
        self.residual.copy_from_slice(residual);
        self.image.copy_from_slice(point);
        self.seen += 1;

        let changes = &self.residual_changes;
        let [mut with_newest, mut with_residual] = [[Quad::ZERO; MEMORY / LANES]; 2];
        vectorized!(isa => {
            add_dots(isa, &mut with_newest, &changes[slot.clone()], changes, count);
            add_dots(isa, &mut with_residual, residual, changes, count);
        });
        for (other, &product) in flat(&with_newest)[..count].iter().enumerate() {
            (self.gram[newest][other], self.gram[other][newest]) = (product, product);
        }
        let weights = least_squares(self.gram, &flat(&with_residual)[..count]);
        vectorized!(isa => combine(isa, point, &weights[..count], &self.image_changes));
        update(-1.0, point, 1.0, &self.image);
    }
}

/// Solves the normal equations by elimination, with a little ridge since changes become parallel.
fn least_squares(mut gram: [[f64; MEMORY]; MEMORY], right: &[f64]) -> [f64; MEMORY] {
    let mut weights = [0.0; MEMORY];
    weights[..right.len()].copy_from_slice(right);
    let mut reciprocals = [0.0; MEMORY];
    for (at, row) in gram.iter_mut().enumerate() {
        row[at] = row[at] * (1.0 + 1e-8) + f64::MIN_POSITIVE;
    }
    for pivot in 0..right.len() {
        reciprocals[pivot] = 1.0 / gram[pivot][pivot];
        let pivot_row = gram[pivot];
        for row in pivot + 1..right.len() {
            let factor = pivot_row[row] * reciprocals[pivot];
            gram[row]
                .iter_mut()
                .zip(pivot_row)
                .for_each(|(cell, above)| *cell -= factor * above);
            weights[row] -= factor * weights[pivot];
        }
    }
    for row in (0..right.len()).rev() {
        let known: f64 = (row + 1..right.len())
            .map(|at| gram[row][at] * weights[at])
            .sum();
        weights[row] = (weights[row] - known) * reciprocals[row];
    }
    weights
}
