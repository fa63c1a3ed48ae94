//! The spec, its validation and its expansion into a plan.

mod allowance;
mod axes;
mod blend;
mod claims;
mod columns;
mod datasets;
mod keys;
mod limits;
mod load;
pub mod memory;
mod methods;
mod naming;
mod outline;
mod plan;
mod protocol;
mod published;
mod reporting;
mod scoring;
mod sources;
mod suitability;
#[cfg(test)]
mod tests;
mod variants;
mod yaml;

pub use blend::{Blends, FRONT};
pub use claims::{Band, Claim, Condition, Difference, Every, Figures, Gain, Party};
pub use load::{load, load_for_shard, load_text};
pub use outline::{Outline, OutlinedDataset, OutlinedMethod, OutlinedMetric};
pub use plan::{Method, Plan, PlannedDataset};
pub use published::Published;
pub use reporting::{FIT_COLUMNS, Measured, Reporting};
pub use yaml::suggest;
