//! Cells that are no part of the data: under no name, in a row that is named like a summary, or in a further header row.

use std::ops::Range;

use super::summary_rows;
use crate::fault::InputError;
use crate::formats::{Cells, Header};
use crate::parse::Cell;
use crate::schema::infer::is_unnamed;

/// A header may go on for two rows below its names, and a fault there shows in the third at most.
const FIRST_ROWS: usize = 3;

#[derive(Default)]
pub struct Strays {
    unnamed: Vec<usize>,
    first_named: usize,
    row_labels: Option<usize>,
    rows: usize,
    /// The first row that is named like a summary: how many went before, its place and its name.
    summary: Option<(usize, usize, String)>,
    /// The places of the first rows, each with whether it holds a number.
    first_rows: Vec<(usize, bool)>,
}

pub fn value_without_name(header: &Header, row: usize, column: usize) -> InputError {
    let error = header.at_cell(
        row,
        column,
        "the cell has a value, but its column has no name",
    );
    error.remedy("name the column in the header, or delete it")
}

impl Strays {
    pub fn new(header: &Header) -> Self {
        let names = &header.names;
        Self {
            unnamed: (0..names.len())
                .filter(|&column| is_unnamed(&names[column]))
                .collect(),
            first_named: names.iter().take_while(|name| is_unnamed(name)).count(),
            ..Self::default()
        }
    }

    pub fn note_first_rows(&mut self, columns: &[Cells<'_>], places: &[usize]) {
        let has_number = |row| {
            columns
                .iter()
                .any(|cells| cells.get(row).number().is_some())
        };
        let rows = places
            .iter()
            .enumerate()
            .take(FIRST_ROWS - self.first_rows.len());
        self.first_rows
            .extend(rows.map(|(row, &place)| (place, has_number(row))));
    }

    pub fn check(
        &mut self,
        header: &Header,
        columns: &[Cells<'_>],
        rows: Range<usize>,
        places: &[usize],
    ) -> Result<(), InputError> {
        for &column in &self.unnamed {
            let Some(row) = rows
                .clone()
                .find(|&row| !columns[column].get(row).is_empty())
            else {
                continue;
            };
            // Each time that pandas saves a table, it puts one more before the others.
            let is_from_pandas = !header.names[column].is_empty();
            let is_first = *self.row_labels.get_or_insert(column) == column;
            if !is_from_pandas && (column > self.first_named || !is_first) {
                return Err(value_without_name(header, places[row], column));
            }
        }
        for row in rows {
            if let (None, Some(Cell::Text(name))) =
                (&self.summary, Cells::first_filled(columns, row))
                && summary_rows::names_a_summary(name)
            {
                self.summary = Some((self.rows, places[row], name.to_owned()));
            }
            self.rows += 1;
        }
        Ok(())
    }

    /// The warnings.
    pub fn finish(&self, header: &Header) -> Result<Vec<InputError>, InputError> {
        // Further up, the word is a label like any other.
        if let Some((above, place, name)) = &self.summary
            && self.rows - above <= summary_rows::MOST_ROWS.min(above / 3).max(1)
        {
            return Err(summary_rows::named(header, *place, name));
        }
        let warning = |column| {
            let cause = "the column has no name, so it is taken for row labels and left out";
            header
                .at_column(column, cause)
                .remedy("to use it, name it in the header")
        };
        let skipped = header.skipped_rows();
        Ok(skipped
            .into_iter()
            .chain(self.row_labels.map(warning))
            .collect())
    }

    /// A fault in a first row that has only text may come from units or questions under the names.
    pub fn blame_header(&self, header: &Header, mut error: InputError) -> InputError {
        let mut wordy = self
            .first_rows
            .iter()
            .take_while(|(_, has_number)| !has_number);
        let place = error.place.as_deref().unwrap_or_default();
        if wordy.any(|&(row, _)| place.starts_with(&format!("{},", header.row(row)))) {
            error.remedy = error.remedy.map(|remedy| {
                format!("if this is a further header row, such as of units or questions, delete it; otherwise {remedy}")
            });
        }
        error
    }
}
