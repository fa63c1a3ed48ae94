//! Specs as text, and the plans or errors that they give.

mod expansion;
mod mistakes;
mod properties;

use std::path::Path;

use rankbench_tables::fault::InputError;

use super::planned::Plan;

const MEMORY: f64 = 4e9;

fn read(text: &str) -> Result<(Plan, Vec<String>), InputError> {
    super::load::plan(Path::new("trial.yaml"), text, &[], None, MEMORY)
}

#[track_caller]
fn plan(text: &str) -> Plan {
    read(text).unwrap_or_else(|error| panic!("{error}")).0
}

/// A plan of these methods on a small data set.
#[track_caller]
fn with_methods(methods: &str) -> Plan {
    plan(&format!("datasets: [newthyroid]\nmethods: {methods}"))
}
