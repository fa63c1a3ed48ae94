//! Decompositions as code matrices, and voting.

mod decomposition;
mod voting;

pub use decomposition::Decomposition;
pub use voting::Voting;
