//! What the epochs measured.

use super::head::{Objective, Tally};
use super::settings::TargetHistory;
use super::total::Part;

/// What one epoch measured, for each part.
pub(super) struct Epoch {
    pub total: f64,
    pub training: Vec<Tally>,
    pub validation: Vec<Tally>,
    pub log_variances: Vec<f64>,
}

impl Epoch {
    /// The mean log of the raw validation losses, which no target's units can dominate. With too
    /// few rows to validate on, the training losses stand in.
    pub fn score(&self, parts: &[Part]) -> f64 {
        let validated = self.validation.iter().any(|tally| tally.mass > 0.0);
        let tallies = if validated {
            &self.validation
        } else {
            &self.training
        };
        let logs = (tallies.iter().zip(parts))
            .filter_map(|(tally, part)| Some(tally.mean()?.max(part.term.floor).ln()));
        logs.clone().sum::<f64>() / logs.count() as f64
    }
}

/// For an objective with nothing to learn.
pub(super) fn idle_history(objective: &Objective) -> TargetHistory {
    TargetHistory {
        target: objective.name.clone(),
        ..TargetHistory::default()
    }
}

/// For the part at `index`, in its target's units.
pub(super) fn history(part: &Part, index: usize, epochs: &[Epoch], kept: usize) -> TargetHistory {
    let unit = part.objective.head.unit();
    let sigma = |s: f64| part.term.learned.then(|| (s / 2.0).exp() * unit);
    let raw = |tally: Tally| tally.mean().map(|loss| loss * unit * unit);
    let s = epochs[..kept]
        .last()
        .map_or(part.term.start, |epoch| epoch.log_variances[index]);
    TargetHistory {
        target: part.objective.name.clone(),
        kept_epoch: kept,
        sigma: sigma(s),
        weight: part.term.weight(s),
        sigmas: epochs
            .iter()
            .filter_map(|e| sigma(e.log_variances[index]))
            .collect(),
        training_losses: epochs
            .iter()
            .filter_map(|e| raw(e.training[index]))
            .collect(),
        validation_losses: epochs
            .iter()
            .filter_map(|e| raw(e.validation[index]))
            .collect(),
    }
}
