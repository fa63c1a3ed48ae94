//! The shape of one tree: the search for each split, and the descent that repeats it.

mod best_cuts;
mod categories;
mod grower;
mod histograms;
mod neighbours;
mod partition;
mod random_cuts;
mod routing;
mod run_routing;
mod scan;
mod split;
mod sums;
mod tree;

pub use grower::{Grower, TreeParams};
pub use neighbours::neighbours;
pub use run_routing::RunRouter;
pub use tree::{BinSet, SplitRule, Tree};
