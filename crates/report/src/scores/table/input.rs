//! The rows of a file, as names and scores. Only this module calls the table readers.

use std::borrow::Cow;
use std::path::Path;

use rankbench_tables::column::{RawColumn, ReadAs, check_decimal_marks};
use rankbench_tables::fault::InputError;
use rankbench_tables::formats;
pub use rankbench_tables::formats::{Header, Reading};
use rankbench_tables::parse::{Cell, number};
use rankbench_tables::write::unshield;

use super::names::without_spread;

pub struct InputRow<'a> {
    pub header: &'a Header,
    /// Its position, as `header` takes it for messages.
    pub index: usize,
    cells: &'a [Cell<'a>],
    /// For each column that has been read as scores.
    parsers: &'a mut Vec<Option<RawColumn>>,
    decimal: Option<char>,
}

/// `expected` are column names that help to find the header.
pub fn for_each_row(
    path: &Path,
    reading: &Reading,
    expected: &[&str],
    mut visit: impl FnMut(&mut InputRow) -> Result<(), InputError>,
) -> Result<(), InputError> {
    let (table, decimal) = (formats::open(path, reading, expected)?, reading.decimal);
    let header = &table.header.clone();
    let mut parsers = Vec::from_iter(header.names.iter().map(|_| None));
    table.for_each_row(|index, cells| {
        visit(&mut InputRow {
            header,
            index,
            cells,
            parsers: &mut parsers,
            decimal,
        })
    })?;
    check_decimal_marks(header, parsers.iter().flatten(), decimal)
}

impl<'a> InputRow<'a> {
    pub fn name(&self, column: usize) -> Result<Cow<'a, str>, InputError> {
        match self.cells[column] {
            Cell::Text("") => {
                let error = self.header.at_cell(self.index, column, "the cell is empty");
                Err(error.remedy("fill it in on every row"))
            }
            Cell::Text(text) => Ok(unshield(text).into()),
            number => Ok(number.spelling()),
        }
    }

    /// As [`Self::name`], but 3.0 is 3.
    pub fn label(&self, column: usize) -> Result<String, InputError> {
        Ok(Cell::Text(&self.name(column)?).label().to_string())
    }

    /// NaN if it is missing.
    pub fn score(&mut self, column: usize) -> Result<f64, InputError> {
        let parser = match &mut self.parsers[column] {
            Some(parser) => parser,
            none => none.insert(RawColumn::new(
                self.header,
                column,
                ReadAs::Numbers,
                self.decimal,
            )?),
        };
        let cell = match self.cells[column] {
            Cell::Text(text) => Cell::Text(without_spread(text)),
            number => number,
        };
        parser.read_number(self.header, self.index, cell)
    }

    /// Whether the cell is neither a score nor missing.
    pub fn is_text(&self, column: usize) -> bool {
        let cell = self.cells[column];
        matches!(cell, Cell::Text(text) if !cell.is_missing() && score_in(text).is_none())
    }
}

pub fn score_in(text: &str) -> Option<f64> {
    number::value(without_spread(text))
}
