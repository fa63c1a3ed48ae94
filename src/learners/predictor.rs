//! What a fit leaves: a map from rows to predictions.

use std::fmt::Debug;
use std::ops::Deref;
use std::sync::Arc;

use ndarray::{ArrayView2, s};
use serde::{Deserialize, Serialize, Serializer};

use super::Linear;
use super::blocks::by_blocks;
use crate::data::{Column, Dataset, TargetKind};
use crate::metrics::Prediction;
use crate::ordinal::Voting;

/// A model file holds a predictor as serde writes it, under the name that its `typetag` gives.
#[typetag::serde]
pub trait Predictor: Debug + Send + Sync + 'static {
    /// A prediction for each target. What it says of a row does not depend on the other rows.
    fn predict(&self, block: Block) -> Vec<Prediction>;

    /// Whether a value that was read from a file can predict for this shape without a panic.
    fn is_sound(&self, shape: Shape) -> bool;

    /// Whether it reads each row's task.
    fn reads_tasks(&self) -> bool {
        false
    }

    /// Its weights, by which `explain` shows the learned features.
    fn linear(&self) -> Option<&Linear> {
        None
    }
}

/// Rows to predict.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    /// Rows by features, row-major, and prepared as the training rows were.
    pub x: ArrayView2<'a, f64>,
    /// Where each row stands in its table.
    pub rows: &'a [usize],
    /// The task of every row of that table, or empty if it has none.
    pub tasks: &'a [usize],
    pub targets: &'a [TargetShape],
    pub decision: Decision,
    /// Whether the caller reads the probabilities. If not, they may be left out.
    pub probabilities: bool,
    /// Whether the score is to be the expected gain. [`Fitted::decide`] sees to that.
    pub scores_by_gain: bool,
}

/// What a predictor reads and predicts.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub columns: &'a [Column],
    /// The number of features.
    pub width: usize,
    pub targets: &'a [TargetShape],
    /// The number of known tasks.
    pub tasks: usize,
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub voting: Voting,
    /// Whether every rank counts equally, however rare.
    pub balanced: bool,
}

impl Default for Decision {
    fn default() -> Self {
        Self {
            voting: Voting::Weighted,
            balanced: false,
        }
    }
}

impl Decision {
    /// Of a learner that always predicts the median of its probabilities.
    pub fn posterior(balanced: bool) -> Self {
        Self {
            voting: Voting::Posterior,
            balanced,
        }
    }

    /// Posterior voting balances the probabilities afterwards; everything else weights the loss.
    pub fn weights_rows(self) -> bool {
        self.balanced && self.voting != Voting::Posterior
    }

    /// The part that a fit depends on.
    pub fn fit_part(self) -> Self {
        Self {
            balanced: self.weights_rows(),
            ..Self::default()
        }
    }
}

/// Any learner's predictor, which is cheap to share.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Box<dyn Predictor>")]
pub struct Fitted(Arc<dyn Predictor>);

impl Fitted {
    pub fn new(predictor: impl Predictor) -> Self {
        Self(Arc::new(predictor))
    }

    /// What the predictor says, with the score that `block` asks for.
    pub fn decide(&self, mut block: Block) -> Vec<Prediction> {
        block.probabilities |= block.scores_by_gain;
        let mut predictions = self.predict(block);
        if block.scores_by_gain {
            (predictions.iter_mut().zip(block.targets))
                .for_each(|(prediction, target)| prediction.score_by_expected_gain(target.kind));
        }
        predictions
    }

    /// Predicts any number of rows, a few at a time.
    pub fn predict_all(&self, all: Block) -> Vec<Prediction> {
        by_blocks(all.rows.len(), &|part| {
            self.decide(Block {
                x: all.x.slice(s![part.clone(), ..]),
                rows: &all.rows[part],
                tasks: all.tasks,
                targets: all.targets,
                decision: all.decision,
                probabilities: all.probabilities,
                scores_by_gain: all.scores_by_gain,
            })
        })
    }
}

impl From<Box<dyn Predictor>> for Fitted {
    fn from(predictor: Box<dyn Predictor>) -> Self {
        Self(predictor.into())
    }
}

impl Deref for Fitted {
    type Target = dyn Predictor;

    fn deref(&self) -> &dyn Predictor {
        &*self.0
    }
}

impl Serialize for Fitted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (*self.0).serialize(serializer)
    }
}

/// Predictors are equal if their files would be.
impl PartialEq for Fitted {
    fn eq(&self, other: &Self) -> bool {
        serde_json::to_vec(self).ok() == serde_json::to_vec(other).ok()
    }
}
