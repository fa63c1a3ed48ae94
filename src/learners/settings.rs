//! Everything that decides one fit and its predictions.

use serde::{Deserialize, Serialize};

use crate::features::{Rbf, Recipe};
use crate::neural::NetworkSettings;
use crate::optim::{Epsilon, Loss, Solver};
use crate::ordinal::{Decomposition, Voting};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Learner {
    SingleTask,
    MtlFeat,
    MtlSelect,
    Network,
    Pom,
    LogisticAt,
    Multinomial,
    Ridge,
    RankSvm,
    Majority,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kernel {
    Linear,
    Rbf,
}

/// A field that the learner does not use holds its default, so equal fits have equal settings.
/// So does a field that an older model file lacks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub learner: Learner,
    /// `None` for a learner that takes none, and for a network with a head for each target.
    pub decomposition: Option<Decomposition>,
    pub voting: Voting,
    pub loss: Loss,
    /// `None` for a learner without a penalty.
    pub gamma: Option<f64>,
    pub solver: Solver,
    pub epsilon: Epsilon,
    pub tol: f64,
    pub intercept: bool,
    pub balanced: bool,
    pub standardize: bool,
    pub kernel: Kernel,
    pub landmarks: usize,
    pub width: f64,
    pub network: NetworkSettings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            learner: Learner::MtlFeat,
            decomposition: Some(Decomposition::OneAgainstOne),
            voting: Voting::Weighted,
            loss: Loss::Logistic,
            gamma: Some(1.0),
            solver: Solver::Newton,
            epsilon: Epsilon::Fixed(0.0),
            tol: 1e-5,
            intercept: true,
            balanced: false,
            standardize: true,
            kernel: Kernel::Linear,
            landmarks: 100,
            width: 0.5,
            network: NetworkSettings::default(),
        }
    }
}

impl Settings {
    /// Posterior voting balances the probabilities afterwards; everything else weights the loss.
    pub fn weights_rows(&self) -> bool {
        self.balanced && self.voting != Voting::Posterior
    }

    pub fn recipe(&self) -> Recipe {
        Recipe {
            standardize: self.standardize,
            rbf: (self.kernel == Kernel::Rbf).then_some(Rbf {
                landmarks: self.landmarks,
                width: self.width,
            }),
        }
    }

    /// These settings without what only acts after fitting. Equal results mean one shared fit.
    pub fn fit_part(&self) -> Self {
        Self {
            voting: Voting::Weighted,
            balanced: self.weights_rows(),
            ..self.clone()
        }
    }
}
