//! The classes of rows that a split shares out evenly.

use crate::data::dataset::{Dataset, Grouping, TargetKind};

/// A real target is stratified by at most this many quantile bins, of at least as many rows.
const QUANTILE_STRATA: usize = 10;

/// The users, if splits are drawn within each. A `group` comes first, since it may hold whole users.
pub fn stratifying_users(data: &Dataset) -> Option<&Grouping> {
    data.users.as_ref().filter(|_| data.groups.is_none())
}

/// The stratum of each of `rows`, worked out from those rows alone.
///
/// It is the user, else the task (and the class within it), else the label of the first target
/// that has labels, else a quantile bin of the first target. Missing cells make a stratum too.
pub fn strata(data: &Dataset, rows: &[usize]) -> Vec<usize> {
    if let Some(users) = stratifying_users(data) {
        return rows.iter().map(|&row| users.of_row[row]).collect();
    }
    let labelled = data.targets.iter().find(|t| t.kind != TargetKind::Real);
    let target = labelled.unwrap_or(&data.targets[0]);
    let label = |row: usize| match target.values[row] {
        value if value.is_nan() => target.labels.len(),
        value => value as usize,
    };
    let stratum = |row: usize| match &data.tasks {
        Some(tasks) if target.kind == TargetKind::Class => {
            tasks.of_row[row] * (target.labels.len() + 1) + label(row)
        }
        Some(tasks) => tasks.of_row[row],
        None => label(row),
    };
    if labelled.is_some() || data.tasks.is_some() {
        return rows.iter().map(|&row| stratum(row)).collect();
    }
    let values = || rows.iter().map(|&row| target.values[row]);
    let mut sorted: Vec<f64> = values().filter(|value| !value.is_nan()).collect();
    sorted.sort_by(f64::total_cmp);
    let bins = (sorted.len() / QUANTILE_STRATA).clamp(1, QUANTILE_STRATA);
    let bin = |value: f64| sorted.partition_point(|&lower| lower < value) * bins / sorted.len();
    values()
        .map(|value| if value.is_nan() { bins } else { bin(value) })
        .collect()
}
