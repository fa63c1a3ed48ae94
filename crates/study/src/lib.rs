//! From a spec to a plan, and from the plan to a record of each fit.

pub mod fetch;
pub mod outside;
pub mod plan;
pub mod runner;
pub mod saved;
pub mod spec;
