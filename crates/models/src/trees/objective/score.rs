//! How well a head's current means fit some rows.

use std::ops::Range;

use rayon::prelude::*;

use super::head::TargetState;
use super::outcome::Outcome;
use crate::math::Lanes;
use crate::trees::chunk::CHUNK;

impl TargetState {
    /// The mean over these rows of the squared errors of all outputs: the ranked probability score,
    /// the Brier score or the squared error. `None` if no row has a value.
    pub fn squared_error(&self, rows: Range<usize>) -> Option<f64> {
        self.mean(rows, |means, truths| {
            let errors = *means - *truths;
            (errors * errors).sum()
        })
    }

    /// The mean loss: the squared error, or the cross-entropy of a class or of one threshold.
    pub fn loss(&self, rows: Range<usize>) -> Option<f64> {
        let (is_softmax, outputs) = match self.outcome {
            Outcome::Real => return self.squared_error(rows),
            Outcome::Classes(_) => (true, 1),
            ranks => (false, ranks.outputs()),
        };
        let entropy = self.mean(rows, |means, truths| {
            let chance = |(&mean, &truth): (&f32, &f32)| match (truth > 0.0, is_softmax) {
                (true, _) => f64::from(mean),
                (false, true) => 1.0,
                (false, false) => 1.0 - f64::from(mean),
            };
            -means
                .0
                .iter()
                .zip(&truths.0)
                .map(chance)
                .product::<f64>()
                .ln() as f32
        });
        Some(entropy? / outputs as f64)
    }

    fn mean(&self, rows: Range<usize>, of: impl Fn(&Lanes, &Lanes) -> f32 + Sync) -> Option<f64> {
        let chunk = |first: usize| {
            let (mut sum, mut mass) = (0.0, 0.0);
            for row in first..rows.end.min(first + CHUNK) {
                let (means, truths, weight) = self.row(row, self.width);
                let parts = (means.iter().zip(truths)).map(|(means, truths)| of(means, truths));
                sum += f64::from(weight * parts.sum::<f32>());
                mass += f64::from(weight);
            }
            (sum, mass)
        };
        let firsts = rows.clone().into_par_iter().step_by(CHUNK);
        let (sums, masses): (Vec<f64>, Vec<f64>) = firsts.map(chunk).unzip();
        let mass: f64 = masses.iter().sum();
        (mass > 0.0).then(|| sums.iter().sum::<f64>() / mass)
    }
}
