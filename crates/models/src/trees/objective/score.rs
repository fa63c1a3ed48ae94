//! How well a head's current means fit some rows.

use std::ops::Range;

use super::head::Head;
use super::lanes::{LANES, Lanes, multiply_add, total};
use super::outcome::Outcome;

impl Head {
    /// The mean over these rows of the squared errors of all outputs: the ranked probability score,
    /// the Brier score or the squared error. `None` if no row has a value.
    pub fn squared_error(&self, rows: Range<usize>) -> Option<f64> {
        self.mean(rows, |means, truths| {
            let errors = self.derivatives(means, truths)[0];
            total(multiply_add([0.0; LANES], errors, errors))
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
            -means.iter().zip(truths).map(chance).product::<f64>().ln() as f32
        });
        Some(entropy? / outputs as f64)
    }

    fn mean(&self, rows: Range<usize>, of: impl Fn(&Lanes, &Lanes) -> f32) -> Option<f64> {
        let (mut sum, mut mass) = (0.0, 0.0);
        for (means, truths, weight) in rows.map(|row| self.row(row)) {
            let parts = means
                .iter()
                .zip(truths)
                .map(|(means, truths)| of(means, truths));
            sum += f64::from(weight * parts.sum::<f32>());
            mass += f64::from(weight);
        }
        (mass > 0.0).then(|| sum / mass)
    }
}
