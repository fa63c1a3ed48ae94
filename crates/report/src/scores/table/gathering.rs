//! The state of a reading of several tables.

use std::collections::BTreeSet;

use rankbench_tables::fault::{InputError, listed};
use rankbench_tables::formats::Header;
use rankbench_tables::write::unshield;

use super::columns::{Axis, ScoreColumns};
use super::grid::Grid;
use super::picks::{Picks, UNNAMED_METRIC};
use super::shape::Shape;
use super::source::ScoreSource;
use super::vocabulary;

/// What the tables have given so far.
pub struct Gathering<'a> {
    pub sources: &'a [ScoreSource],
    pub asked: &'a ScoreColumns,
    pub picks: Picks<'a>,
    pub grid: Grid,
    pub coverage: BTreeSet<(usize, usize)>,
    pub warnings: Vec<String>,
    /// Whether columns such as `seed` tell splits apart. They do not until rows repeat without
    /// them, since each method may have had its own seed.
    pub with_repeats: bool,
}

/// The columns to read, each with its metric unless the rows name it.
pub fn metrics_of_columns(
    all: &mut Gathering<'_>,
    source: &ScoreSource,
    header: &Header,
    shape: &Shape,
) -> Result<Vec<(usize, Option<String>)>, InputError> {
    let only = all.picks.only();
    let of_file = source
        .metric()
        .filter(|_| only.is_none() || all.sources.len() > 1);
    let unnamed = of_file.as_deref().or(only).unwrap_or(UNNAMED_METRIC);
    let mut columns = shape.values.clone();
    let mut are_metrics = shape.across == Axis::Metrics;
    if are_metrics && (shape.metric.is_some() || only.is_some()) {
        let usual = ["value"].into_iter().chain(only).chain(["mean", "score"]);
        let found = usual
            .filter_map(|name| header.position(name))
            .find(|c| columns.contains(c));
        let is_other_metric = |c: &usize| vocabulary::lower_is_better(&header.names[*c]).is_some();
        let sole = (columns.first().filter(|_| columns.len() == 1))
            .filter(|c| !all.asked.value.is_empty() || !is_other_metric(c));
        if let Some(column) = found.or(sole.copied()) {
            (columns, are_metrics) = (vec![column], false);
        } else if shape.metric.is_some() {
            let error = header.error("there is no column 'value' with the scores");
            return Err(error.remedy(format!(
                "name one of {} with --value",
                listed(&header.names)
            )));
        }
    }
    let with_metric = |column: usize| {
        let heading = unshield(&header.names[column]);
        let is_picked = only.is_some_and(|only| only.eq_ignore_ascii_case(heading));
        let name = match is_picked || (are_metrics && !vocabulary::names_values(heading)) {
            true if shape.across == Axis::Metrics => heading,
            _ => unnamed,
        };
        match shape.metric {
            Some(_) => Some((column, None)),
            None => Some((column, Some(all.picks.name(name)?))),
        }
    };
    Ok(columns.into_iter().filter_map(with_metric).collect())
}
