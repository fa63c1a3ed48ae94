//! Columns in, predictions out. Nothing here touches files, YAML, polars or the terminal.

pub mod contract;
pub mod control;
pub mod convex;
pub mod data;
pub mod decide;
pub mod drift;
pub mod explain;
pub mod learners;
pub mod math;
pub mod metrics;
pub mod model;
pub mod neural;
pub mod ordinal;
pub mod prepare;
pub mod selection;
pub mod store;
mod trees;

/// Changes with any code that decides a fit, so that no cache outlives it.
pub const REVISION: &str = env!("NUMERICS_REVISION");
