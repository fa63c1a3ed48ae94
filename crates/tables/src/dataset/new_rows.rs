//! New rows for a fitted model.

use std::collections::HashMap;

use ndarray::Array2;
use rankbench_models::data::{Column, Conventions, Frame, Grouping, Kind};

use super::design::DesignColumn;
use super::headerless;
use crate::fault::{InputError, counted, limits, listed};
use crate::formats::{Cell, Declared, Header, Reading};
use crate::parse::{ColumnReader, Expect, LARGEST, Learned, check_decimal_marks, decimal_mark};
use crate::survey::{Origin, Role};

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

/// Matches `columns` by name, in any order, and reads them as the training data was read. A target
/// may be among them, with its labels for categories.
pub fn read_new_rows(
    origin: &Origin,
    columns: &[Column],
    conventions: &Conventions,
    reading: &Reading,
) -> Result<NewRows, InputError> {
    let mut whole = as_they_are(origin, columns, conventions);
    if whole.is_none() {
        read_batches(
            origin,
            columns,
            conventions,
            reading,
            usize::MAX,
            &mut |rows| {
                whole = Some(rows);
                Ok(())
            },
        )?;
    }
    Ok(whole.expect("every table has a last batch"))
}

/// What only the whole of a file can show.
#[derive(Clone, PartialEq)]
struct Hindsight {
    decimal: char,
    /// For each of the other columns, whether it has a name or a cell.
    is_passed: Vec<bool>,
}

/// The same, in batches of about `bytes` each, unless the rows have queries. Where late rows show
/// that early ones were misread, it starts again.
pub(super) fn read_batches(
    origin: &Origin,
    columns: &[Column],
    conventions: &Conventions,
    reading: &Reading,
    bytes: usize,
    visit: &mut dyn FnMut(NewRows) -> Result<(), InputError>,
) -> Result<(), InputError> {
    let own = columns
        .iter()
        .filter(|column| !conventions.words.contains_key(&column.name));
    let names: Vec<_> = own.map(|column| column.name.as_str()).collect();
    let reading = Reading {
        keeps_empty_rows: true,
        ..reading.clone()
    };
    let mut known = None;
    loop {
        let table = headerless::open(origin, &names, conventions, &reading)?;
        let header = &table.header;
        let mut batch = Batch::new(header, columns, conventions, reading.decimal)?;
        batch.assumed.clone_from(&known);
        // Empty rows are gaps after the last filled one, and wherever a row needs a query.
        let (mut left_out, mut waiting) = (0, 0);
        let empty = vec![Cell::EMPTY; header.names.len()];
        (table.rows)(header, &mut |row, cells| {
            if header.may_have_gaps && cells.iter().all(|cell| cell.is_empty()) {
                *(if batch.query.is_some() {
                    &mut left_out
                } else {
                    &mut waiting
                }) += 1;
                return Ok(());
            }
            for cells in
                std::iter::repeat_n(&empty[..], std::mem::take(&mut waiting)).chain([cells])
            {
                if batch.bytes >= bytes && conventions.query.is_none() {
                    visit(batch.take()?)?;
                }
                batch.read(row, cells)?;
            }
            Ok(())
        })?;
        check_decimal_marks(header, batch.readers(), reading.decimal)?;
        let shown = batch.hindsight();
        if known.is_none()
            && batch
                .assumed
                .as_ref()
                .is_some_and(|assumed| *assumed != shown)
        {
            known = Some(shown);
        } else {
            return visit(batch.take_last(left_out + waiting, conventions)?);
        }
    }
}

/// The readers of the model's columns, and what they have read since the last batch.
struct Batch<'a> {
    header: &'a Header,
    columns: &'a [Column],
    decimal: Option<char>,
    /// Each with its place among `columns`, and that of its words.
    inputs: Vec<(Learned<'a>, usize, Option<usize>)>,
    query: Option<DesignColumn>,
    others: Vec<(usize, Vec<String>)>,
    is_passed: Vec<bool>,
    cells: Vec<f64>,
    rows: usize,
    bytes: usize,
    earlier: usize,
    /// What the batches so far were read by.
    assumed: Option<Hindsight>,
}

impl<'a> Batch<'a> {
    fn new(
        header: &'a Header,
        columns: &'a [Column],
        conventions: &'a Conventions,
        decimal: Option<char>,
    ) -> Result<Self, InputError> {
        let mut is_other: Vec<_> = (0..header.names.len())
            .map(|column| !matches!(header.declared[column], Declared::Unreadable(_)))
            .collect();
        let words = columns
            .iter()
            .enumerate()
            .filter_map(|(at, column)| Some((conventions.words.get(&column.name)?, at)));
        let words: HashMap<_, _> = words.collect();
        let mut inputs = Vec::new();
        for (at, column) in columns.iter().enumerate() {
            if conventions.words.contains_key(&column.name) {
                continue;
            }
            let words = words.get(&column.name).copied();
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
            earlier: 0,
            assumed: None,
        })
    }

    fn read(&mut self, row: usize, cells: &[Cell<'_>]) -> Result<(), InputError> {
        /// What a row's prediction takes, and a text besides its letters, more or less.
        const ROW: usize = 256;
        const TEXT: usize = 48;
        let (header, start) = (self.header, self.cells.len());
        self.rows += 1;
        self.bytes += ROW + 8 * self.columns.len();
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

    fn readers(&self) -> impl Iterator<Item = &ColumnReader> + Clone {
        self.inputs.iter().map(|(input, ..)| &input.reader)
    }

    fn hindsight(&self) -> Hindsight {
        Hindsight {
            decimal: decimal_mark(self.header, self.readers(), self.decimal),
            is_passed: self.is_passed.clone(),
        }
    }

    fn take(&mut self) -> Result<NewRows, InputError> {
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

    fn take_last(
        mut self,
        left_out: usize,
        conventions: &Conventions,
    ) -> Result<NewRows, InputError> {
        let (header, mut last) = (self.header, self.take()?);
        let gaps = || header.error(format!("left out {}", counted(left_out, "empty row")));
        let mut warnings = Vec::from_iter((left_out > 0).then(gaps));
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

/// A matrix of exactly the model's columns needs no reading, unless the model has codes for them
/// or a cell is at fault. This keeps the cost of one row to microseconds.
fn as_they_are(origin: &Origin, columns: &[Column], conventions: &Conventions) -> Option<NewRows> {
    let Origin::Frame(table) = origin else {
        return None;
    };
    let cells = table.as_matrix()?;
    let is_plain = |Column { name, kind }: &Column| {
        *kind == Kind::Number
            && !conventions.ordered.contains_key(name)
            && !conventions.units.contains_key(name)
            && !conventions.missing.contains_key(name)
    };
    let fits = conventions.query.is_none()
        && table
            .columns
            .iter()
            .map(|(name, _)| name)
            .eq(columns.iter().map(|c| &c.name))
        && columns.iter().all(is_plain)
        && !cells.iter().any(|cell| cell.abs() > LARGEST);
    let shape = (cells.len() / columns.len().max(1), columns.len());
    fits.then(|| NewRows {
        path: table.name.as_str().into(),
        earlier: 0,
        frame: Frame {
            columns: columns.to_vec(),
            // Adding zero turns -0 into 0.
            cells: Array2::from_shape_fn(shape, |(row, column)| {
                cells[row * shape.1 + column] + 0.0
            }),
        },
        queries: None,
        others: Vec::new(),
        warnings: Vec::new(),
    })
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
