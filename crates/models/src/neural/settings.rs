//! How a network is trained, and what training leaves on record.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weighting {
    Uncertainty,
    Equal,
    /// A network for each target.
    Separate,
    /// Weights by target name, sorted by name. A target that is not named weighs 1.
    Fixed(Vec<(String, f64)>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NetworkSettings {
    pub hidden: Vec<usize>,
    /// The most bins that each feature is cut into.
    pub pieces: usize,
    /// How many members share the trunk.
    pub ensemble: usize,
    pub weighting: Weighting,
    pub scale_targets: bool,
    /// The most epochs; early stopping usually ends sooner.
    pub epochs: usize,
    pub batch_size: usize,
    pub learning_rate: f64,
    /// Epochs without a better validation score before training stops. With 0, no rows are held out
    /// and it trains for exactly `epochs`.
    pub patience: usize,
    /// Each step takes this, times the learning rate, off every weight's size.
    pub weight_decay: f64,
    /// Whether the network is the running mean of the parameters, and not their latest values.
    pub averaging: bool,
}

impl Weighting {
    /// The fixed weight of a target, which is 1 unless it is named.
    pub fn of(&self, target: &str) -> f64 {
        let Self::Fixed(all) = self else { return 1.0 };
        let named = all.iter().find(|(name, _)| name == target);
        named.map_or(1.0, |(_, weight)| *weight)
    }
}

impl Default for NetworkSettings {
    fn default() -> Self {
        Self {
            hidden: vec![64, 32],
            pieces: 16,
            ensemble: 1,
            weighting: Weighting::Uncertainty,
            scale_targets: true,
            epochs: 200,
            batch_size: 64,
            learning_rate: 0.01,
            patience: 15,
            weight_decay: 0.05,
            averaging: true,
        }
    }
}

impl NetworkSettings {
    /// How long training is likely to go on in all, if it last made progress in this epoch.
    pub fn likely_epochs(&self, last_progress: usize) -> usize {
        /// About when the validation loss is least.
        const USUAL: usize = 20;
        match self.patience {
            0 => self.epochs,
            patience => self.epochs.min(USUAL.max(2 * last_progress) + patience),
        }
    }
}

/// One objective's training history: a row of `weights.csv` and its plots.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TargetHistory {
    pub target: String,
    /// The epoch that early stopping kept, counted from 1.
    pub kept_epoch: usize,
    /// The noise scale in the epoch that was kept, in the target's units. Learned weights only.
    pub sigma: Option<f64>,
    /// The factor on this objective's loss in the epoch that was kept.
    pub weight: f64,
    /// By epoch, in the target's units; empty unless the weights are learned.
    pub sigmas: Vec<f64>,
    /// Unweighted, by epoch, in the target's units.
    pub training_losses: Vec<f64>,
    /// Empty when no validation row has a value.
    pub validation_losses: Vec<f64>,
}
