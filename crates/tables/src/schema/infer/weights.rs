//! Columns that say how much a row counts.

use rankbench_models::data::{Dataset, Kind};

use super::names::{names_counts, names_weights};

/// The key that the feature `at` belongs under, if any: "counts" or "weight".
pub fn key_for(data: &Dataset, at: usize) -> Option<&'static str> {
    let (column, cells) = (&data.frame.columns[at], data.frame.cells.column(at));
    let (may_count, weighs) = (names_counts(&column.name), names_weights(&column.name));
    if !(may_count || weighs.is_some())
        || column.kind != Kind::Number
        || !cells.iter().all(|&cell| cell >= 0.0)
    {
        return None;
    }
    if cells.iter().all(|cell| cell.fract() == 0.0)
        && data.frame.columns.len() > 1
        && data.is_cross_table(Some(at))
    {
        return Some("counts");
    }
    // A plain "weight" is more often that of a body, unless it has been scaled to a mean of 1.
    let is_scaled = || cells.mean().is_some_and(|mean| (mean - 1.0).abs() < 0.01);
    weighs
        .filter(|&is_sure| is_sure || is_scaled())
        .map(|_| "weight")
}
