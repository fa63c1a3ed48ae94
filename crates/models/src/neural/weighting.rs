//! How much each objective's loss counts.
//!
//! With s = log sigma^2, uncertainty weighting (Kendall, Gal and Cipolla, 2018) minimises
//! L exp(-s) + s / 2 for a cross-entropy L, and L exp(-s) / 2 + s / 2 for a squared error.
//!
//! Heads always measure their loss in standardised units. For a fixed weight, the target's own
//! units are a factor on the weight. For a learned one they only shift s, which starts from the
//! first loss, so they change nothing.

use super::head::Objective;
use super::settings::{NetworkSettings, Weighting};

/// One objective's part of the total loss.
#[derive(Clone, Copy, Debug)]
pub(super) struct LossWeight {
    /// The factor on the standardised loss, at s = 0 if s is learned.
    factor: f64,
    /// The factor on the loss in the units that the user chose.
    stated_factor: f64,
    /// Those units, in standardised ones.
    log_unit: f64,
    /// Whether s is learned.
    pub learned: bool,
    /// The value of s that is stationary for the first loss.
    pub start: f64,
    /// How far s may move from there.
    max_shift: f64,
    /// A loss below this counts as solved.
    pub floor: f64,
}

impl LossWeight {
    pub fn new(objective: &Objective, settings: &NetworkSettings, first_loss: f64) -> Self {
        let real = objective.head.is_real();
        let learned = settings.weighting == Weighting::Uncertainty;
        let unit = if settings.scale_targets {
            1.0
        } else {
            objective.head.unit()
        };
        let stated_factor = match &settings.weighting {
            Weighting::Uncertainty if real => 0.5,
            weighting => weighting.of(&objective.name),
        };
        // The weight of a loss that can reach 0 would grow for ever and take over the trunk.
        // Classes are often separable, so their bound is the tighter.
        let range: f64 = if real { 1e4 } else { 1e2 };
        let first_loss = first_loss.max(f64::EPSILON);
        Self {
            factor: if learned {
                stated_factor
            } else {
                stated_factor * unit * unit
            },
            stated_factor,
            log_unit: unit.ln(),
            learned,
            start: if learned {
                (2.0 * stated_factor * first_loss).ln()
            } else {
                0.0
            },
            max_shift: if learned { range.ln() } else { 0.0 },
            floor: first_loss / range,
        }
    }

    /// The factor on the standardised loss.
    pub fn factor(&self, s: f64) -> f64 {
        self.factor * (-s).exp()
    }

    /// The factor on the loss in the units that the user chose.
    pub fn weight(&self, s: f64) -> f64 {
        if self.learned {
            self.stated_factor * (-s - 2.0 * self.log_unit).exp()
        } else {
            self.stated_factor
        }
    }

    /// This term's value. `share` is 1 for all rows; a mini-batch that happens to hold more or
    /// fewer of the objective's cells than expected scales `loss` and `share` alike.
    pub fn value(&self, s: f64, loss: f64, share: f64) -> f64 {
        let log_sigma = if self.learned {
            s / 2.0 + self.log_unit
        } else {
            0.0
        };
        self.factor(s) * loss + share * log_sigma
    }

    /// The derivative of `value` by s.
    pub fn slope(&self, s: f64, loss: f64, share: f64) -> f64 {
        if self.learned {
            share / 2.0 - self.factor(s) * loss
        } else {
            0.0
        }
    }

    pub fn bound(&self, s: f64) -> f64 {
        s.clamp(self.start - self.max_shift, self.start + self.max_shift)
    }
}
