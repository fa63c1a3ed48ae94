//! The spec, its validation and its expansion into a plan.

mod datasets;
mod keys;
mod limits;
mod load;
pub mod memory;
mod methods;
mod naming;
mod plan;
mod protocol;
mod sources;
mod suitability;
#[cfg(test)]
mod tests;
mod yaml;

pub use load::{load, load_for_shard};
pub use plan::{Method, Plan, PlannedDataset};
