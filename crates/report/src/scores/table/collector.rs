//! Reads the tables of scores, row by row, into one grid.

use std::collections::{BTreeSet, HashMap};

use rankbench_tables::fault::{InputError, quoted};
use rankbench_tables::write::unshield;

use super::grid::{GridCell, GridIndex, ScoreGrid, SplitKey};
use super::input::{self, InputRow, Reading};
use super::metric_filter::MetricFilter;
use super::names;
use super::roles::{ColumnRoles, Dimension, NAME_THE_COLUMNS, ScoreColumns};
use super::source::ScoreSource;

pub struct ScoreCollector<'a> {
    pub sources: &'a [ScoreSource],
    pub flags: &'a ScoreColumns,
    pub filter: MetricFilter<'a>,
    pub grid: ScoreGrid,
    pub coverage: BTreeSet<(usize, usize)>,
    pub warnings: Vec<String>,
}

/// What is known of the table that is being read.
struct OpenTable {
    source: usize,
    roles: ColumnRoles,
    /// The columns to read, each with its metric unless the rows name it.
    columns: Vec<(usize, Option<usize>)>,
    /// Whether each name so far is that of a summary.
    summaries: HashMap<String, bool>,
}

impl ScoreCollector<'_> {
    pub fn read(&mut self, source: usize, reading: &Reading) -> Result<(), InputError> {
        // The flags are meant for other tools' tables.
        let (flags, reading) = match self.sources[source].manifest {
            Some(_) => (&ScoreColumns::default(), &Reading::default()),
            None => (self.flags, reading),
        };
        let flagged = (flags.dataset.iter().chain(&flags.method))
            .chain(&flags.value)
            .chain(&flags.split);
        let usual = [&names::DATASET[..], &["method", "metric"], &names::SPLIT].concat();
        let expected = Vec::from_iter(flagged.map(String::as_str).chain(usual));
        let mut table = None;
        input::for_each_row(&self.sources[source].table, reading, &expected, |row| {
            let table = match &mut table {
                Some(table) => table,
                none => {
                    let roles = ColumnRoles::new(row, flags)?;
                    let mut columns = Vec::new();
                    for (column, metric) in self.filter.columns(row.header, &roles, flags)? {
                        columns
                            .push((column, metric.map(|name| self.grid.metrics.position(&name))));
                    }
                    none.insert(OpenTable {
                        source,
                        roles,
                        columns,
                        summaries: Default::default(),
                    })
                }
            };
            match self.is_summary(table, row)? {
                true => Ok(()),
                false => self.read_row(table, row),
            }
        })
    }

    /// Whether the row sums up others, by the name of its data set or of its split.
    fn is_summary(&mut self, table: &mut OpenTable, row: &InputRow) -> Result<bool, InputError> {
        // Our own tables have no such rows, and a long table with splits has none of data sets.
        if self.sources[table.source].manifest.is_some() {
            return Ok(false);
        }
        let roles = &table.roles;
        let dataset = roles
            .dataset
            .filter(|_| roles.method.is_none() || roles.splits.is_empty());
        for &column in dataset.iter().chain(&roles.splits) {
            let name = row.name(column)?;
            if Some(column) != dataset && name.contains(|c: char| c.is_ascii_digit()) {
                continue;
            }
            let is_summary = table
                .summaries
                .entry(name.into_owned())
                .or_insert_with_key(|name| {
                    let cause = format!(
                        "{} is taken for a summary of the other rows, and left out",
                        quoted(name)
                    );
                    let is_summary = names::is_summary(name);
                    self.warnings.extend(
                        is_summary.then(|| row.header.at_row(row.index, cause).to_string()),
                    );
                    is_summary
                });
            if *is_summary {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn read_row(&mut self, table: &OpenTable, row: &mut InputRow) -> Result<(), InputError> {
        let (roles, header, label) = (&table.roles, row.header, &*self.sources[table.source].label);
        let name = |column: Option<usize>| column.map(|c| row.name(c)).transpose();
        let row_metric = match name(roles.metric)?.map(|spelling| self.filter.name(&spelling)) {
            Some(None) => return Ok(()),
            wanted => wanted
                .flatten()
                .map(|name| self.grid.metrics.position(name)),
        };
        let (dataset, method) = (name(roles.dataset)?, name(roles.method)?);
        if let Some(name) = dataset.as_ref().filter(|_| roles.dataset_by_position)
            && input::score_in(name).is_some_and(|number| number.fract() != 0.0)
        {
            let cause = format!(
                "{} looks like a score, not the name of a data set",
                quoted(name)
            );
            return Err((header.at_cell(row.index, 0, cause))
                .remedy("put the names of the data sets first, in a column named 'dataset'"));
        }
        let mut split = SplitKey::default();
        for &column in &roles.splits {
            split = split.and(&row.label(column)?);
        }
        for &(column, metric) in &table.columns {
            let value = row.score(column).map_err(|mut error| {
                if let (Dimension::Methods, Some(remedy)) = (roles.across, &mut error.remedy) {
                    *remedy += &format!("; {NAME_THE_COLUMNS}");
                }
                error
            })?;
            let heading =
                |dimension| (roles.across == dimension).then(|| unshield(&header.names[column]));
            let method = heading(Dimension::Methods).or(method.as_deref());
            // The file's name can stand for the method or for the data set, but not for both.
            let unnamed = if method.is_some() { label } else { "data" };
            let dataset = heading(Dimension::Datasets).or(dataset.as_deref());
            let (grid, method) = (&mut self.grid, method.unwrap_or(label));
            let at = GridIndex {
                metric: metric
                    .or(row_metric)
                    .expect("the row or the column names the metric"),
                dataset: grid.datasets.position(dataset.unwrap_or(unnamed)),
                method: match self.flags.prefix {
                    true => grid.methods.position(&format!("{label}/{method}")),
                    false => grid.methods.position(method),
                },
                split: heading(Dimension::Splits).map_or(split, |name| split.and(name)),
            };
            self.insert(at, value, table.source, row)?;
        }
        Ok(())
    }

    fn insert(
        &mut self,
        at: GridIndex,
        value: f64,
        source: usize,
        row: &InputRow,
    ) -> Result<(), InputError> {
        let (table, error) = (source as u32, |cause: String| {
            row.header.at_row(row.index, cause)
        });
        let cell = self.grid.cell(at).map_err(|cause| {
            error(cause).remedy(
                "check that the columns of data sets and splits hold what they should, pick one \
                 metric with --metric, or average over the splits first",
            )
        })?;
        let earlier = *cell;
        // Two runs may well share a baseline, and one may have what the other lacks.
        let agrees = earlier.value == value || earlier.value.is_nan() || value.is_nan();
        if earlier.is_vacant() || (earlier.table != table && agrees) {
            let (value, row) = (
                if value.is_nan() { earlier.value } else { value },
                row.index as u32,
            );
            *cell = GridCell { value, table, row };
            self.coverage.insert((source, at.dataset));
            return Ok(());
        }
        let dataset = quoted(&self.grid.datasets.all[at.dataset]);
        if earlier.table == table {
            let first = row.header.row(earlier.row as usize);
            let cause = format!("this row repeats the scores of {dataset} from {first}");
            return Err(error(cause).remedy(format!(
                "remove one, or name each column that tells splits apart with --split; {NAME_THE_COLUMNS}"
            )));
        }
        let cause = format!(
            "the {} of {} on {dataset} is {value} here, but {} in {}",
            quoted(&self.grid.metrics.all[at.metric]),
            quoted(&self.grid.methods.all[at.method]),
            earlier.value,
            self.sources[earlier.table as usize].table.display(),
        );
        Err(error(cause).remedy(
            "if these are two methods, add --prefix; if each file holds one method's metrics, add \
             --columns metrics; if they are two metrics, give each table a column 'metric'",
        ))
    }
}
