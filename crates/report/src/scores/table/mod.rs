//! Tables of scores from any tool: long (a row a score) or wide (a column a method).

mod collector;
mod grid;
mod input;
mod metric_filter;
mod names;
mod recorded;
mod roles;
mod source;

use std::collections::BTreeSet;
use std::path::PathBuf;

use collector::ScoreCollector;
use grid::{ScoreGrid, ScoreValues};
use input::Reading;
use metric_filter::MetricFilter;
use rankbench_tables::fault::InputError;
pub use roles::{Dimension, ScoreColumns};
use source::ScoreSource;

pub struct ScoreTables {
    pub sources: Vec<ScoreSource>,
    pub datasets: Vec<String>,
    pub methods: Vec<String>,
    pub metrics: Vec<(String, ScoreValues)>,
    /// Each source and data set that it has scores of, as positions.
    pub coverage: BTreeSet<(usize, usize)>,
    pub warnings: Vec<String>,
}

/// The scores of `metrics`, or of every metric if it is empty, in the order of the files.
pub fn read_scores(
    paths: &[PathBuf],
    metrics: &[String],
    flags: &ScoreColumns,
    reading: &Reading,
) -> Result<ScoreTables, InputError> {
    let sources = ScoreSource::all(paths)?;
    let mut collector = ScoreCollector {
        sources: &sources,
        flags,
        filter: MetricFilter::new(metrics),
        grid: ScoreGrid::default(),
        coverage: BTreeSet::new(),
        warnings: Vec::new(),
    };
    (0..sources.len()).try_for_each(|source| collector.read(source, reading))?;
    let ScoreCollector {
        mut grid,
        filter,
        coverage,
        mut warnings,
        ..
    } = collector;
    let values = grid.take_values();
    let mut metrics: Vec<_> = grid.metrics.all.into_iter().zip(values).collect();
    metrics.retain(|(_, values)| values.iter().flatten().flatten().any(Option::is_some));
    filter.check_and_order(&mut metrics, &sources[0].table)?;
    let unused =
        (0..sources.len()).filter(|&s| coverage.range((s, 0)..(s + 1, 0)).next().is_none());
    warnings.extend(unused.map(|s| {
        format!(
            "{} has none of the scores that were asked for",
            sources[s].table.display()
        )
    }));
    Ok(ScoreTables {
        sources,
        datasets: grid.datasets.all,
        methods: grid.methods.all,
        metrics,
        coverage,
        warnings,
    })
}
