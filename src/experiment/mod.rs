//! The spec, its validation and its expansion into jobs.

mod plan;
mod yaml;

pub use plan::{Method, Plan, PlannedDataset};
