//! What the epochs measured.

use super::head::{LossSum, Objective};
use super::settings::TargetHistory;
use super::total::ActiveObjective;

/// The losses of one epoch, for each active objective.
pub(super) struct Epoch {
    pub total: f64,
    pub training: Vec<LossSum>,
    pub validation: Vec<LossSum>,
    pub log_variances: Vec<f64>,
}

impl Epoch {
    /// The mean log of the raw validation losses, which no target's units can dominate. With too
    /// few rows to validate on, the training losses stand in.
    pub fn score(&self, active: &[ActiveObjective]) -> f64 {
        let validated = self.validation.iter().any(|sum| sum.mass > 0.0);
        let sums = if validated {
            &self.validation
        } else {
            &self.training
        };
        let logs = (sums.iter().zip(active))
            .filter_map(|(sum, part)| Some(sum.mean()?.max(part.weighting.floor).ln()));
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

/// The history of the active objective at `index`, in its target's units.
pub(super) fn history(
    part: &ActiveObjective,
    index: usize,
    epochs: &[Epoch],
    kept: usize,
) -> TargetHistory {
    let unit = part.objective.head.unit();
    let sigma = |s: f64| part.weighting.learned.then(|| (s / 2.0).exp() * unit);
    let raw = |sum: LossSum| sum.mean().map(|loss| loss * unit * unit);
    let s = epochs[..kept]
        .last()
        .map_or(part.weighting.start, |epoch| epoch.log_variances[index]);
    TargetHistory {
        target: part.objective.name.clone(),
        kept_epoch: kept,
        sigma: sigma(s),
        weight: part.weighting.weight(s),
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
