//! How a rank is chosen.

use serde::Serialize;

use crate::ordinal::Voting;

/// The choices that are made after fitting.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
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
    /// The decision of a learner that always predicts the median of its probabilities.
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
