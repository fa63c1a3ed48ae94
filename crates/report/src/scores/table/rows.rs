//! From the rows of one table to scores in the grid.

use std::borrow::Cow;
use std::collections::HashMap;

use rankbench_tables::column::{RawColumn, ReadAs, check_decimal_marks};
use rankbench_tables::fault::{InputError, listed, quoted};
use rankbench_tables::formats::{Header, Reading};
use rankbench_tables::parse::{Cell, number};
use rankbench_tables::write::unshield;

use super::columns::{Axis, ScoreColumns};
use super::gathering::{Gathering, metrics_of_columns};
use super::grid::{Address, Entry, Split};
use super::shape::{NAME_THE_COLUMNS, Shape, Survey};
use super::source::ScoreSource;
use super::vocabulary;

pub struct TableReader<'a> {
    index: usize,
    source: &'a ScoreSource,
    subject: &'a str,
    header: &'a Header,
    shape: Shape,
    columns: Vec<ScoreColumn>,
    decimal: Option<char>,
    /// The wanted name of each spelling in the column of metrics.
    metrics: HashMap<String, Option<String>>,
    /// Whether each name so far is that of a summary.
    summaries: HashMap<String, bool>,
    /// Whether its scores so far have had a per cent sign.
    percent: Option<bool>,
}

struct ScoreColumn {
    reader: RawColumn,
    /// `None` where each row names its own.
    metric: Option<String>,
}

impl<'a> TableReader<'a> {
    pub fn new<'g: 'a>(
        all: &mut Gathering<'g>,
        index: usize,
        header: &'a Header,
        first_row: &[Cell<'_>],
        asked: &ScoreColumns,
        reading: &Reading,
    ) -> Result<Self, InputError> {
        let (source, is_one_of_several) = (&all.sources[index], all.sources.len() > 1);
        let mut shape = Survey {
            header,
            first_row,
            asked,
            is_one_of_several,
        }
        .shape()?;
        if all.with_repeats {
            shape.splits.append(&mut shape.repeats);
        }
        let mut say = |text: String| all.warnings.push(header.error(text).to_string());
        let names =
            |columns: &[usize]| listed(&Vec::from_iter(columns.iter().map(|&c| &header.names[c])));
        if shape.across != Axis::Metrics && !shape.left_out.is_empty() {
            say(format!(
                "left out as a summary or a spread: {}",
                names(&shape.left_out)
            ));
        }
        if shape.across == Axis::Splits
            && shape.method.is_none()
            && asked.columns.is_none()
            && !is_one_of_several
        {
            say("the columns are taken for the splits of one method; if they are methods, add --columns methods".to_owned());
        }
        let mut columns = Vec::new();
        for (column, metric) in metrics_of_columns(all, source, header, &shape)? {
            let reader = RawColumn::new(header, column, ReadAs::Numbers, reading.decimal)?;
            columns.push(ScoreColumn { reader, metric });
        }
        Ok(Self {
            index,
            source,
            subject: source.subject(),
            header,
            shape,
            columns,
            decimal: reading.decimal,
            metrics: HashMap::new(),
            summaries: HashMap::new(),
            percent: None,
        })
    }

    pub fn read(
        &mut self,
        all: &mut Gathering<'_>,
        row: usize,
        cells: &[Cell<'_>],
    ) -> Result<(), InputError> {
        let header = self.header;
        let name = |column: Option<usize>| {
            column
                .map(|c| read_name(header, row, c, cells[c]))
                .transpose()
        };
        let row_metric = match name(self.shape.metric)? {
            None => None,
            Some(spelling) => match remembered(&mut self.metrics, &spelling, |s| all.picks.name(s))
            {
                Some(metric) => Some(all.grid.metrics.position(metric)),
                None => return Ok(()),
            },
        };
        let dataset = name(self.shape.dataset)?;
        if self.is_summary(all, row, dataset.as_deref(), cells) {
            return Ok(());
        }
        if let Some(score) = dataset
            .as_ref()
            .filter(|name| self.shape.presumed && is_score(name))
        {
            let cause = format!(
                "{} looks like a score, not the name of a data set",
                quoted(score)
            );
            return Err((header.at_cell(row, 0, cause))
                .remedy("put the names of the data sets first, in a column named 'dataset'"));
        }
        let (method, mut split) = (name(self.shape.method)?, Split::default());
        for &column in &self.shape.splits {
            // Split 3.0 is split 3.
            split = split.and(&Cell::Text(&read_name(header, row, column, cells[column])?).label());
        }
        let (across, subject) = (self.shape.across, self.subject);
        for position in 0..self.columns.len() {
            let value = self.value(position, row, cells)?;
            let ScoreColumn { reader, metric } = &self.columns[position];
            let heading = unshield(&header.names[reader.index]);
            let dataset = match across {
                Axis::Datasets => heading,
                // The file's name can stand for the method or for the data set, but not for both.
                _ if method.is_none() && across != Axis::Methods => {
                    dataset.as_deref().unwrap_or("data")
                }
                _ => dataset.as_deref().unwrap_or(subject),
            };
            let method = match across {
                Axis::Methods => heading,
                _ => method.as_deref().unwrap_or(subject),
            };
            let grid = &mut all.grid;
            let at = Address {
                metric: (metric.as_ref().map(|name| grid.metrics.position(name)))
                    .or(row_metric)
                    .expect("the row or the column names the metric"),
                dataset: grid.datasets.position(dataset),
                method: match all.asked.prefix {
                    true => grid
                        .methods
                        .position(&format!("{}/{method}", self.source.label)),
                    false => grid.methods.position(method),
                },
                split: if across == Axis::Splits {
                    split.and(heading)
                } else {
                    split
                },
            };
            self.keep(all, at, value, row)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), InputError> {
        let readers = self.columns.iter().map(|column| &column.reader);
        check_decimal_marks(self.header, readers, self.decimal)
    }

    /// Whether the row sums up others, by the name of its data set or of its split.
    fn is_summary(
        &mut self,
        all: &mut Gathering<'_>,
        row: usize,
        dataset: Option<&str>,
        cells: &[Cell<'_>],
    ) -> bool {
        // Our own tables have no such rows, and a long table with splits has none of data sets.
        let dataset =
            dataset.filter(|_| self.shape.method.is_none() || self.shape.splits.is_empty());
        let splits = self.shape.splits.iter().filter_map(|&c| match cells[c] {
            Cell::Text(text) if !text.contains(|c: char| c.is_ascii_digit()) => Some(text),
            _ => None,
        });
        let mut judge = |name: &str| {
            let is_summary = vocabulary::is_summary(name);
            if is_summary {
                let cause = format!(
                    "{} is taken for a summary of the other rows, and left out",
                    quoted(name)
                );
                all.warnings
                    .push(self.header.at_row(row, cause).to_string());
            }
            is_summary
        };
        self.source.manifest.is_none()
            && (dataset.into_iter().chain(splits))
                .any(|name| *remembered(&mut self.summaries, name, &mut judge))
    }

    fn value(
        &mut self,
        position: usize,
        row: usize,
        cells: &[Cell<'_>],
    ) -> Result<f64, InputError> {
        let reader = &mut self.columns[position].reader;
        let (cell, is_percent) = match cells[reader.index] {
            Cell::Text(text) => (Cell::Text(vocabulary::bare_score(text)), text.contains('%')),
            number => (number, false),
        };
        let value = reader
            .read_number(self.header, row, cell)
            .map_err(|mut error| {
                if let (Axis::Methods, 0, Some(remedy)) =
                    (self.shape.across, reader.number_count, &mut error.remedy)
                {
                    *remedy += &format!("; {NAME_THE_COLUMNS}");
                }
                error
            })?;
        let has_one_metric = self.shape.metric.is_none() && self.shape.across != Axis::Metrics;
        if has_one_metric
            && !value.is_nan()
            && *self.percent.get_or_insert(is_percent) != is_percent
        {
            let cause = "some scores have a per cent sign and some have none";
            return Err(
                (self.header.at_cell(row, reader.index, cause)).remedy("write them all alike")
            );
        }
        Ok(value)
    }

    fn keep(
        &self,
        all: &mut Gathering<'_>,
        at: Address,
        value: f64,
        row: usize,
    ) -> Result<(), InputError> {
        let (header, table) = (self.header, self.index as u32);
        let entry = all.grid.entry(at).map_err(|cause| {
            header.at_row(row, cause).remedy(
                "check that the columns of data sets and splits hold what they should, pick one \
                 metric with --metric, or average over the splits first",
            )
        })?;
        let earlier = *entry;
        // Two runs may well share a baseline, and one may have what the other lacks.
        let agrees = earlier.value == value || earlier.value.is_nan() || value.is_nan();
        if earlier.is_vacant() || (earlier.table != table && agrees) {
            let value = if value.is_nan() { earlier.value } else { value };
            *entry = Entry {
                value,
                table,
                row: row as u32,
            };
            all.coverage.insert((self.index, at.dataset));
            return Ok(());
        }
        all.with_repeats |= !self.shape.repeats.is_empty();
        let dataset = quoted(&all.grid.datasets.all[at.dataset]);
        Err(match earlier.table == table {
            true => {
                let first = header.row(earlier.row as usize);
                let cause = format!("this row repeats the scores of {dataset} from {first}");
                header.at_row(row, cause).remedy(format!(
                    "remove one, or name the column that tells them apart with --split; {NAME_THE_COLUMNS}"
                ))
            }
            false => {
                let cause = format!(
                    "the {} of {} on {dataset} is {value} here, but {} in {}",
                    quoted(&all.grid.metrics.all[at.metric]),
                    quoted(&all.grid.methods.all[at.method]),
                    earlier.value,
                    all.sources[earlier.table as usize].table.display(),
                );
                header.at_row(row, cause).remedy(
                    "if these are two methods, add --prefix; if they are two metrics, name each \
                     file after its own, as in mae.csv",
                )
            }
        })
    }
}

/// The answer for `name`, worked out only the first time.
fn remembered<'a, T>(
    known: &'a mut HashMap<String, T>,
    name: &str,
    answer: impl FnOnce(&str) -> T,
) -> &'a T {
    if !known.contains_key(name) {
        known.insert(name.to_owned(), answer(name));
    }
    &known[name]
}

fn read_name<'a>(
    header: &Header,
    row: usize,
    column: usize,
    cell: Cell<'a>,
) -> Result<Cow<'a, str>, InputError> {
    match cell {
        Cell::Text("") => {
            Err((header.at_cell(row, column, "the cell is empty"))
                .remedy("fill it in on every row"))
        }
        Cell::Text(text) => Ok(unshield(text).into()),
        number => Ok(number.spelling()),
    }
}

fn is_score(text: &str) -> bool {
    number::value(vocabulary::bare_score(text)).is_some_and(|number| number.fract() != 0.0)
}
