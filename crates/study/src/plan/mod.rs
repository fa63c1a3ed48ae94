//! The spec, its validation and its expansion into a plan.

mod allowance;
mod blend;
mod datasets;
mod load;
pub mod memory;
mod planned;
mod reporting;
mod scoring;
mod suitability;
#[cfg(test)]
mod tests;
mod variants;

pub use blend::{Blends, FRONT};
pub use load::{load, load_for_shard, load_text};
pub use planned::{Method, Plan, PlannedDataset};
pub use reporting::{FIT_COLUMNS, Measured, Reporting, read_width};
pub use scoring::metric;
