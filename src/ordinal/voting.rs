//! From the margins of binary tasks to a rank.

use serde::{Deserialize, Serialize};

/// How the binary tasks decide on a rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Voting {
    /// Each task gives one vote to every rank on the side that it picks.
    Standard,
    /// Each task shares one vote between its sides by its probability.
    Weighted,
    /// The median of the rank probabilities.
    Posterior,
}
