//! The shape of one tree: the search for each split, and the descent that repeats it.

mod best_cuts;
mod categories;
mod grower;
mod histograms;
mod neighbours;
mod node;
mod partition;
mod random_cuts;
mod routing;
mod scan;
mod sums;
mod tree;

pub use grower::{Grower, Growth};
pub use neighbours::neighbours;
pub use tree::{Rule, Set, Tree};
