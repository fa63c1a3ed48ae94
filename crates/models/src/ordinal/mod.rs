//! Decompositions as code matrices, and voting.

mod coupling;
mod cuts;
mod decomposition;
pub mod distribution;
mod link;
mod probabilities;
mod ranks;
#[cfg(test)]
mod tests;
mod voting;

pub use cuts::Cuts;
pub use decomposition::Decomposition;
pub use link::{Interval, Link};
pub use ranks::Ranks;
pub use voting::{CodeMatrix, Voting};
