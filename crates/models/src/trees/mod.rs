//! Trees that several tasks share: bins, split search, growing, leaves, boosting and prediction.
//!
//! Split search adds integers, and every other sum runs over fixed chunks in a fixed order, with no
//! fused multiply-add. So the trees depend neither on the threads nor on the instruction set.

mod binning;
mod chunk;
mod ensemble;
mod grow;
mod objective;
#[cfg(test)]
mod tests;

pub use binning::{Bins, Features, MAX_BINS, Table, edge};
pub use ensemble::{Boosting, CutStrategy, EarlyStopping, Ensemble, Forest, Problem};
pub use grow::TreeParams;
pub use grow::{BinSet, SplitRule, Tree};
pub use objective::{Outcome, TreeTarget};
