//! The spec, its validation and its expansion into jobs.

mod plan;

pub use plan::{Method, Plan, PlannedDataset};
