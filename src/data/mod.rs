//! Data sets, their targets and their splits: arrays only.

mod conventions;
mod dataset;
#[cfg(test)]
pub mod examples;
mod split;
pub mod synthetic;

pub use conventions::Conventions;
pub use dataset::{Column, Dataset, Grouping, MAX_RANKS, Target, TargetKind};
#[cfg(test)]
pub use split::witness;
pub use split::{Split, Splitter, cap_training_rows, holdouts, repeated_folds};
