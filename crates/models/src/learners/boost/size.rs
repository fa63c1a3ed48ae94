//! What trees cost in time and memory.

use crate::contract::Size;
use crate::data::{Target, TargetKind};

/// The sums that splits are chosen on.
fn channels(size: Size) -> f64 {
    let of = |target: &Target| match target.kind {
        TargetKind::Class if target.labels.len() > 2 => target.labels.len().min(4) as f64,
        _ => 1.0,
    };
    size.data.targets.iter().map(of).sum()
}

pub fn tree_cost(size: Size, depth: usize) -> f64 {
    /// Sorting a row into a node and routing it cost as much as this many of its cells.
    const PER_LEVEL: f64 = 25.0;
    let levels = size.rows.log2().min(depth as f64);
    size.rows * levels * (PER_LEVEL + channels(size) * size.columns())
}

/// The usual number of leaves of a boosted tree.
pub fn leaves(size: Size, depth: usize) -> f64 {
    (size.rows / 8.0).min(2f64.powi(depth as i32) / 2.0)
}

/// The cost of searching one node, however few its rows. Some trees scan every bin.
pub fn search_cost(size: Size) -> f64 {
    2000.0 + 300.0 * channels(size) * size.columns()
}

/// Two bytes for a cell, four for an output in vectors of eight, and a row's sums and indices.
pub fn working_memory(size: Size) -> f64 {
    let targets = size.data.targets.len() as f64;
    let cells = 2.0 * size.columns();
    size.rows * (cells + 4.0 * size.outputs() + 40.0 * targets + 16.0 * channels(size) + 60.0)
}

pub fn tree_memory(size: Size, leaves: f64) -> f64 {
    leaves * (32.0 + 2.0 * size.outputs())
}
