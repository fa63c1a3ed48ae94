//! The spec, its validation and its expansion into a plan.

mod blend;
mod datasets;
mod hash;
mod leaks;
mod load;
mod measured;
pub mod memory;
mod memory_limit;
mod planned;
mod queries;
mod saved_models;
mod scoring;
mod split_file;
mod suitability;
#[cfg(test)]
mod tests;
mod variants;

pub use blend::{Blends, FRONT};
pub use load::{downloads, load, load_for_shard, load_text, load_to_fit, preview};
pub use measured::{FIT_COLUMNS, TargetMetric};
pub use planned::{Plan, PlannedDataset};

pub use crate::spec::{Method, Reporting};
