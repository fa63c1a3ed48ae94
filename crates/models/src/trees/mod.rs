//! Trees that several tasks share: bins, split search, growing, leaves, boosting and prediction.
//!
//! Split search adds integers, and every other sum runs over fixed chunks in a fixed order, with no
//! fused multiply-add. So the trees depend neither on the threads nor on the instruction set.

mod best_cuts;
mod bins;
mod boosting;
mod categories;
mod codes;
mod ensemble;
mod forest;
mod gradients;
mod grow;
mod head;
mod leaves;
mod random_cuts;
mod session;
#[cfg(test)]
mod tests;
mod tree;

pub use boosting::{Boosting, Course, Cuts};
pub use codes::Table;
pub use ensemble::Ensemble;
pub use forest::Forest;
pub use head::{Objective, Outcome};
pub use session::Problem;

/// Rows that one thread takes at a time.
const CHUNK: usize = 8192;
