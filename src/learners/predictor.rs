//! What a fit leaves: a map from prepared rows to predictions.

use ndarray::{ArrayView2, s};
use serde::{Deserialize, Serialize};

use super::Settings;
use super::blocks::by_blocks;
use super::linear::Linear;
use super::majority::Constant;
use super::network::Networks;
use crate::data::{Dataset, TargetKind};
use crate::metrics::Prediction;
use crate::ordinal::Voting;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Predictor {
    /// One for each target.
    Constant(Vec<Constant>),
    Linear(Linear),
    Network(Networks),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetShape {
    pub kind: TargetKind,
    pub labels: usize,
}

impl TargetShape {
    pub fn all(data: &Dataset) -> Vec<Self> {
        let shapes = data.targets.iter().map(|target| Self {
            kind: target.kind,
            labels: target.labels.len(),
        });
        shapes.collect()
    }
}

/// The choices that are made after fitting.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    pub voting: Voting,
    /// Whether posterior voting divides by the training frequencies.
    pub balanced: bool,
    /// Whether the caller reads the probabilities. If not, they may be left out.
    pub probabilities: bool,
}

impl Decision {
    pub fn new(settings: &Settings, probabilities: bool) -> Self {
        Self {
            voting: settings.voting,
            balanced: settings.balanced,
            probabilities,
        }
    }
}

impl Predictor {
    /// A prediction for each target. `groups` has each row's group, or is empty if rows have none.
    pub fn predict(
        &self,
        x: ArrayView2<f64>,
        groups: &[usize],
        targets: &[TargetShape],
        decision: Decision,
    ) -> Vec<Prediction> {
        by_blocks(x.nrows(), &|rows| {
            let groups = groups.get(rows.clone()).unwrap_or_default();
            let x = x.slice(s![rows, ..]);
            match self {
                Self::Constant(all) => all.iter().map(|one| one.predict(x.nrows())).collect(),
                Self::Linear(linear) => vec![linear.predict(x, groups, targets[0], decision)],
                Self::Network(networks) => networks.predict(x, targets, decision),
            }
        })
    }

    /// Whether a value that was read from a file fits the rest of its model.
    pub fn is_sound(&self, width: usize, targets: &[TargetShape], groups: usize) -> bool {
        match self {
            Self::Constant(all) => {
                all.len() == targets.len()
                    && (all.iter().zip(targets)).all(|(one, &target)| one.is_sound(target))
            }
            Self::Linear(linear) => {
                targets.len() == 1 && linear.is_sound(width, targets[0], groups)
            }
            Self::Network(networks) => networks.is_sound(width, targets),
        }
    }
}
