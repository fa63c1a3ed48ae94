//! Tables of scores from any tool: long (a row a score) or wide (a column a method).

mod columns;
mod gathering;
mod grid;
mod picks;
mod recorded;
mod rows;
mod shape;
mod source;
mod vocabulary;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub use columns::{Axis, ScoreColumns};
use gathering::Gathering;
use grid::{Grid, Values};
use picks::Picks;
use rankbench_tables::fault::InputError;
use rankbench_tables::formats;
use rankbench_tables::formats::Reading;
use rows::TableReader;
use source::ScoreSource;

pub struct ScoreTables {
    pub sources: Vec<ScoreSource>,
    pub datasets: Vec<String>,
    pub methods: Vec<String>,
    pub metrics: Vec<(String, Values)>,
    /// Each source and data set that it has scores of, as positions.
    pub coverage: BTreeSet<(usize, usize)>,
    pub warnings: Vec<String>,
}

/// The scores of `metrics`, or of every metric if it is empty, in the order of the files.
pub fn read_scores(
    paths: &[PathBuf],
    metrics: &[String],
    asked: &ScoreColumns,
    reading: &Reading,
) -> Result<ScoreTables, InputError> {
    let sources = ScoreSource::all(paths)?;
    let start = |with_repeats| Gathering {
        sources: &sources,
        asked,
        picks: Picks::new(metrics),
        grid: Grid::default(),
        coverage: BTreeSet::new(),
        warnings: Vec::new(),
        with_repeats,
    };
    let mut gathering = start(false);
    let mut outcome = gathering.read_all(reading);
    if gathering.with_repeats {
        gathering = start(true);
        outcome = gathering.read_all(reading);
    }
    outcome?;
    let Gathering {
        mut grid,
        picks,
        coverage,
        mut warnings,
        ..
    } = gathering;
    let values = grid.take_values();
    let mut metrics: Vec<_> = grid.metrics.all.into_iter().zip(values).collect();
    metrics.retain(|(_, values)| values.iter().flatten().flatten().any(Option::is_some));
    picks.check_and_order(&mut metrics, &sources[0].table)?;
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

impl Gathering<'_> {
    fn read_all(&mut self, reading: &Reading) -> Result<(), InputError> {
        let (asked, plain) = (self.asked, (ScoreColumns::default(), Reading::default()));
        let flagged = [
            asked.dataset.as_slice(),
            asked.method.as_slice(),
            &asked.value,
            &asked.split,
        ];
        let mut expected = Vec::from_iter(flagged.into_iter().flatten().map(String::as_str));
        expected.extend([&shape::DATASET[..], &["method", "metric"], &shape::SPLIT].concat());
        for (index, source) in self.sources.iter().enumerate() {
            // The flags are meant for other tools' tables.
            let (asked, reading) = match source.manifest {
                Some(_) => (&plain.0, &plain.1),
                None => (asked, reading),
            };
            let table = formats::open(&source.table, reading, &expected)?;
            let header = table.header.clone();
            let mut reader: Option<TableReader> = None;
            table.for_each_row(|row, cells| {
                let reader = match &mut reader {
                    Some(reader) => reader,
                    None => reader.insert(TableReader::new(
                        self, index, &header, cells, asked, reading,
                    )?),
                };
                reader.read(self, row, cells)
            })?;
            reader.map(TableReader::finish).transpose()?;
        }
        Ok(())
    }
}
