//! The shape of one tree: the search for each split, and the descent that repeats it.

mod best_cuts;
mod categories;
mod grower;
mod histograms;
mod node;
mod partition;
mod random_cuts;
mod tree;

pub use grower::{Grower, Growth};
pub use tree::{Rule, Set, Tree};
