//! Some of a table's rows, as a model's columns.

use ndarray::Array2;
use rankbench_models::data::{Column, Conventions, Frame, Grouping};

use super::design::DesignColumn;
use crate::fault::{InputError, counted, limits, listed};
use crate::formats::{Cell, Declared, Header};
use crate::parse::{ColumnReader, Expect, Learned, decimal_mark};
use crate::survey::Role;

/// A table's rows, or a batch of them.
pub struct NewRows {
    pub path: std::path::PathBuf,
    /// How many rows went before. With 0, any earlier batches are void.
    pub earlier: usize,
    /// Rows by the model's columns, coded as in a data set. An unseen category is NaN.
    pub frame: Frame,
    /// For a model of queries.
    pub queries: Option<Grouping>,
    /// The name and the cells of each column that is not among the model's.
    pub others: Vec<(String, Vec<String>)>,
    /// Those of the whole table, with its last batch.
    pub warnings: Vec<String>,
}

/// What only the whole of a file can show.
#[derive(Clone, PartialEq)]
pub struct Hindsight {
    decimal: char,
    /// For each of the other columns, whether it has a name or a cell.
    is_passed: Vec<bool>,
}

/// The readers of the model's columns, and what they have read since the last batch.
pub struct Batch<'a> {
    header: &'a Header,
    columns: &'a [Column],
    decimal: Option<char>,
    /// Each with its place among `columns`, and that of its words.
    inputs: Vec<(Learned<'a>, usize, Option<usize>)>,
    pub query: Option<DesignColumn>,
    others: Vec<(usize, Vec<String>)>,
    is_passed: Vec<bool>,
    cells: Vec<f64>,
    rows: usize,
    pub bytes: usize,
    /// Up to so many bytes, there is known to be memory.
    room: usize,
    earlier: usize,
    /// What the batches so far were read by.
    pub assumed: Option<Hindsight>,
}

impl<'a> Batch<'a> {
    pub fn new(
        header: &'a Header,
        columns: &'a [Column],
        conventions: &'a Conventions,
        decimal: Option<char>,
    ) -> Result<Self, InputError> {
        let mut is_other: Vec<_> = (0..header.names.len())
            .map(|column| !matches!(header.declared[column], Declared::Unreadable(_)))
            .collect();
        let mut inputs = Vec::new();
        for positions in conventions.by_source(columns) {
            let (at, words) = (positions[0], positions.get(1).copied());
            let column = &columns[at];
            let input = Learned::new(
                header,
                column,
                words.map(|at| &columns[at]),
                conventions,
                decimal,
            )?;
            if !std::mem::replace(&mut is_other[input.reader.column], false) {
                let cause = "the model needs two columns of this name, in different letter case";
                let error = header.at_column(input.reader.column, cause);
                return Err(
                    error.remedy("add the other one, and spell both as in the training data")
                );
            }
            inputs.push((input, at, words));
        }
        let others = (0..is_other.len())
            .filter(|&column| is_other[column] && !header.is_sparse_feature(column));
        Ok(Self {
            header,
            columns,
            decimal,
            inputs,
            query: query_column(header, conventions, decimal)?,
            is_passed: others
                .clone()
                .map(|column| !header.names[column].is_empty())
                .collect(),
            others: others.map(|column| (column, Vec::new())).collect(),
            cells: Vec::new(),
            rows: 0,
            bytes: 0,
            room: 1 << 25,
            earlier: 0,
            assumed: None,
        })
    }

    pub fn read(&mut self, row: usize, cells: &[Cell<'_>]) -> Result<(), InputError> {
        /// What a row's prediction takes, and a text besides its letters, more or less.
        const ROW: usize = 256;
        const TEXT: usize = 48;
        let (header, start) = (self.header, self.cells.len());
        self.rows += 1;
        self.bytes += ROW + 8 * self.columns.len();
        if self.bytes > self.room {
            self.room = self.bytes + self.bytes / 4;
            limits::check_room_for_all(&header.path, self.rows, self.bytes / 2)?;
        }
        limits::reserve(&header.path, &mut self.cells, self.rows, self.columns.len())?;
        self.cells.resize(start + self.columns.len(), f64::NAN);
        for (Learned { reader, .. }, at, _) in &mut self.inputs {
            let known = reader.spellings.all.len();
            self.cells[start + *at] = reader.read(header, row, cells[reader.column])?;
            self.bytes += reader
                .spellings
                .all
                .get(known)
                .map_or(0, |new| 2 * TEXT + new.text.len());
        }
        for ((column, texts), is_passed) in self.others.iter_mut().zip(&mut self.is_passed) {
            let text = shown(header, *column, cells[*column]);
            *is_passed |= !text.is_empty();
            self.bytes += TEXT + text.len();
            texts.push(text);
        }
        let mut query = self.query.iter_mut();
        query.try_for_each(|query| query.read(header, row, cells[query.reader.column]))
    }

    pub fn readers(&self) -> impl Iterator<Item = &ColumnReader> + Clone {
        self.inputs.iter().map(|(input, ..)| &input.reader)
    }

    pub fn hindsight(&self) -> Hindsight {
        Hindsight {
            decimal: decimal_mark(self.header, self.readers(), self.decimal),
            is_passed: self.is_passed.clone(),
        }
    }

    pub fn take(&mut self) -> Result<NewRows, InputError> {
        let (header, shown) = (self.header, self.hindsight());
        let assumed = self.assumed.get_or_insert(shown);
        let (mut columns, rows) = (self.columns.to_vec(), std::mem::take(&mut self.rows));
        let cells = Array2::from_shape_vec((rows, columns.len()), std::mem::take(&mut self.cells));
        let mut cells = cells.expect("every row is whole");
        for (input, at, words_at) in &mut self.inputs {
            let mut words = Vec::new();
            let keep = |position| words.push(position);
            input.encode(
                header,
                assumed.decimal,
                &mut columns[*at],
                cells.column_mut(*at),
                keep,
            )?;
            if let Some(at) = words_at {
                cells
                    .column_mut(*at)
                    .iter_mut()
                    .zip(words)
                    .for_each(|(cell, word)| *cell = word);
            }
        }
        let others = self
            .others
            .iter_mut()
            .map(|(column, texts)| (header.names[*column].clone(), std::mem::take(texts)));
        let others = others
            .zip(&assumed.is_passed)
            .filter_map(|(other, is_passed)| is_passed.then_some(other));
        (self.bytes, self.earlier) = (0, self.earlier + rows);
        Ok(NewRows {
            path: header.path.clone(),
            earlier: self.earlier - rows,
            frame: Frame { columns, cells },
            queries: None,
            others: others.collect(),
            warnings: Vec::new(),
        })
    }

    pub fn take_last(
        mut self,
        left_out: usize,
        conventions: &Conventions,
    ) -> Result<NewRows, InputError> {
        let (header, mut last) = (self.header, self.take()?);
        let gaps = || header.error(format!("left out {}", counted(left_out, "empty row")));
        let mut warnings = Vec::from_iter(header.skipped_rows());
        warnings.extend((left_out > 0).then(gaps));
        warnings.extend(
            self.inputs
                .iter()
                .filter_map(|(input, ..)| input.warning(header)),
        );
        match (self.query, &conventions.query) {
            (Some(query), _) => {
                last.queries = Some(query.into_grouping(header, true, &mut warnings)?)
            }
            (None, Some(name)) => {
                let cause = format!(
                    "there is no column {}, so all rows are one query",
                    listed(&[name])
                );
                warnings.push(header.error(cause));
            }
            (None, None) => {}
        }
        last.warnings = warnings.iter().map(InputError::to_string).collect();
        Ok(last)
    }
}

fn query_column(
    header: &Header,
    conventions: &Conventions,
    decimal: Option<char>,
) -> Result<Option<DesignColumn>, InputError> {
    let column = |column| {
        Ok(DesignColumn {
            role: Role::Query,
            reader: ColumnReader::new(header, column, Expect::Identifiers, decimal)?,
            values: Vec::new(),
        })
    };
    let name = conventions.query.as_ref();
    name.and_then(|name| header.position(name))
        .map(column)
        .transpose()
}

fn shown(header: &Header, column: usize, cell: Cell<'_>) -> String {
    match cell {
        Cell::Real(code) if let Some(label) = header.declared[column].label_of(code) => {
            label.into()
        }
        _ => cell.spelling().into_owned(),
    }
}
