//! The input and the output of a learner's `fit`.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::error::FitError;
use super::out_of_fold::OutOfFold;
use super::predictor::{Predictor, SharedPredictor};
use crate::control::{FitReport, Progress};
use crate::data::{Dataset, Split};
use crate::math::Seed;
use crate::neural::TargetHistory;
use crate::ordinal::Ranks;
use crate::prepare::Inputs;

/// Training rows, preprocessed on demand so that a learner holds only the copy that it needs.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub data: &'a Dataset,
    /// Each has a weight above 0.
    pub rows: &'a [usize],
    /// Rows that a stack holds out. A learner may use them for early stopping, instead of holding
    /// out rows of its own. Usually empty.
    pub validation: &'a [usize],
    /// All the rows that the model will predict, or none if it is to be saved. Only a learner that
    /// cannot return a model may read them, and never their targets.
    pub test_rows: &'a [usize],
    /// The learner's preprocessing, fitted to `rows`.
    pub inputs: &'a Inputs,
    /// The source of all randomness, so that results do not depend on the threads.
    pub seed: Seed,
    /// Receives the fit's progress, and holds its deadline.
    pub progress: &'a Progress<'a>,
}

impl<'a> Training<'a> {
    pub fn with_progress(&self, progress: &'a Progress<'a>) -> Self {
        Self { progress, ..*self }
    }

    /// A split that trains on all the training rows.
    pub fn split(&self, test: &[usize]) -> Split {
        Split {
            train: self.rows.to_vec(),
            test: test.to_vec(),
        }
    }

    pub fn width(&self) -> usize {
        self.inputs.width(self.data.frame.columns.len())
    }

    /// Writes the features of training row `i`.
    pub fn fill(&self, i: usize, out: &mut [f64]) {
        self.inputs
            .fill(self.data.frame.cells.view(), self.rows[i], out);
    }

    /// Training rows by features.
    pub fn matrix(&self) -> Array2<f64> {
        self.inputs.matrix(self.data.frame.cells.view(), self.rows)
    }

    pub fn values(&self, target: usize) -> impl Iterator<Item = f64> {
        let values = &self.data.targets[target].values;
        self.rows.iter().map(|&row| values[row])
    }

    pub fn weights(&self) -> impl Iterator<Item = f64> {
        self.rows.iter().map(|&row| self.data.weight(row))
    }

    /// The weights over their mean, for a learner whose constants are set for rows of weight 1.
    pub fn relative_weights(&self, rows: &[usize]) -> Vec<f64> {
        let mean = self.weights().sum::<f64>() / self.rows.len() as f64;
        rows.iter()
            .map(|&row| self.data.weight(row) / mean)
            .collect()
    }

    /// Refuses a target that no training row has a value for.
    pub fn needs_values(&self) -> Result<(), FitError> {
        let is_empty = |&target: &usize| self.values(target).all(f64::is_nan);
        match (0..self.data.targets.len()).find(is_empty) {
            Some(target) => Err(FitError::NoValues {
                target: self.data.targets[target].name.clone(),
            }),
            None => Ok(()),
        }
    }

    /// The label counts of a target that has labels.
    pub fn ranks(&self, target: usize) -> Ranks {
        Ranks::weighted(
            self.values(target).zip(self.weights()),
            self.data.targets[target].labels.len(),
        )
    }

    /// With `balanced`, each rank's rows weigh the same in all.
    pub fn ranked_rows(&self, balanced: bool) -> RankedRows {
        let ranks = self.ranks(0);
        let index_of = ranks.index_of();
        let of_row: Vec<usize> = self
            .values(0)
            .map(|value| index_of[value as usize])
            .collect();
        let factors = match balanced {
            true => ranks.balanced_weights(),
            false => vec![1.0; ranks.present.len()],
        };
        RankedRows {
            weights: (self.weights().zip(&of_row))
                .map(|(w, &rank)| w * factors[rank])
                .collect(),
            masses: ranks
                .counts
                .iter()
                .zip(factors)
                .map(|(n, w)| n * w)
                .collect(),
            ranks,
            of_row,
        }
    }
}

/// The training rows of a lone target with labels.
pub struct RankedRows {
    pub ranks: Ranks,
    /// A position among the present ranks.
    pub of_row: Vec<usize>,
    /// Each row's weight in the loss.
    pub weights: Vec<f64>,
    /// The total of those weights for each present rank.
    pub masses: Vec<f64>,
}

#[derive(Clone, Debug)]
pub struct Fit {
    pub predictor: SharedPredictor,
    pub report: FitReport,
    pub notes: Notes,
    pub out_of_fold: Option<OutOfFold>,
}

/// Diagnostics of a fit, beyond its convergence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    /// One for each objective, where the learner weighs several.
    pub histories: Vec<TargetHistory>,
    /// One for each member and target, where the learner combines methods.
    pub members: Vec<MemberWeight>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemberWeight {
    pub member: String,
    pub target: usize,
    pub weight: f64,
}

impl Fit {
    pub fn new(predictor: impl Predictor, report: FitReport) -> Self {
        Self {
            predictor: SharedPredictor::new(predictor),
            report,
            notes: Notes::default(),
            out_of_fold: None,
        }
    }

    /// The fit of a learner that does not iterate.
    pub fn direct(predictor: impl Predictor) -> Self {
        Self::new(predictor, FitReport::DIRECT)
    }
}
