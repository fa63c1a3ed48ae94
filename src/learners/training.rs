//! What a learner is given, and what it gives back.

use ndarray::Array2;

use super::{Predictor, Settings};
use crate::data::Dataset;
use crate::features::Preparation;
use crate::neural::TargetHistory;
use crate::optim::FitReport;
use crate::ordinal::Ranks;
use crate::random::Seed;

/// Training rows, prepared on demand so that a learner holds only the copy that it needs.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub data: &'a Dataset,
    pub rows: &'a [usize],
    /// Fitted to `rows`.
    pub preparation: &'a Preparation,
    pub seed: Seed,
}

#[derive(Clone, Debug)]
pub struct Fit {
    pub predictor: Predictor,
    pub report: FitReport,
    /// For networks.
    pub histories: Vec<TargetHistory>,
}

/// Why a model could not be fitted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FitError(pub(crate) String);

impl FitError {
    pub(crate) fn overflow() -> Self {
        Self("the fit overflowed; standardise the columns, or rescale the largest ones".into())
    }
}

impl Training<'_> {
    pub fn width(&self) -> usize {
        self.preparation.width()
    }

    /// Writes the features of training row `i`.
    pub fn fill(&self, i: usize, out: &mut [f64]) {
        self.preparation.fill(self.data.x.view(), self.rows[i], out);
    }

    /// Training rows by features.
    pub fn matrix(&self) -> Array2<f64> {
        self.preparation.matrix(self.data.x.view(), self.rows)
    }

    pub fn values(&self, target: usize) -> impl Iterator<Item = f64> {
        let values = &self.data.targets[target].values;
        self.rows.iter().map(|&row| values[row])
    }

    /// Of a target that has labels.
    pub fn ranks(&self, target: usize) -> Ranks {
        Ranks::of(self.values(target), self.data.targets[target].labels.len())
    }

    /// The ranks of the only target, and each row's position among the present ones.
    pub fn ranked_rows(&self) -> (Ranks, Vec<usize>) {
        let ranks = self.ranks(0);
        let index_of = ranks.index_of();
        let of_row = self.values(0).map(|value| index_of[value as usize]);
        (ranks, of_row.collect())
    }
}

/// The gammas of a path: settings that differ in nothing else.
pub fn gammas(path: &[Settings]) -> Vec<f64> {
    let gamma = |settings: &Settings| settings.gamma.unwrap_or(0.0);
    path.iter().map(gamma).collect()
}
