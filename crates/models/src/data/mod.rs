//! Data sets, their targets and their splits: arrays only.

mod conventions;
mod copies;
mod costs;
mod dataset;
#[cfg(test)]
pub mod examples;
mod frame;
mod ratings;
pub mod relevance;
mod reshape;
pub(crate) mod split;
mod support;
pub mod synthetic;

pub use conventions::Conventions;
pub use copies::{Copies, RepeatedRows};
pub use costs::Costs;
pub use dataset::{Dataset, Grouping, MAX_RANKS, Split, Target, TargetKind, TargetShape};
pub use frame::{Column, FEW_LABELS, Frame, Kind, LEAST_ROWS, RARE};
pub use relevance::Relevance;
pub use split::{Splitter, cap_training_rows, holdouts, repeated_folds};
pub(crate) use support::{MinSupport, Support};
