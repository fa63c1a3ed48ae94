//! Cells that are no part of the data: under no name, or in a row of totals.

use crate::fault::{InputError, fold};
use crate::formats::{Cell, Header};

/// Row labels, as pandas and R write them, and as pandas names them each time it reads them back.
pub fn is_unnamed(name: &str) -> bool {
    let is_repeat = |rest: &str| {
        rest.bytes()
            .all(|byte| byte == b'.' || byte.is_ascii_digit())
    };
    name.is_empty() || fold(name).strip_prefix("unnamed: 0").is_some_and(is_repeat)
}

pub struct Strays {
    unnamed: Vec<usize>,
    first_named: usize,
    row_labels: Option<usize>,
    totals: usize,
    last_if_total: Option<usize>,
}

impl Strays {
    pub fn new(header: &Header) -> Self {
        let columns = 0..header.names.len();
        Self {
            unnamed: columns
                .filter(|&column| is_unnamed(&header.names[column]))
                .collect(),
            first_named: header
                .names
                .iter()
                .take_while(|name| is_unnamed(name))
                .count(),
            row_labels: None,
            totals: 0,
            last_if_total: None,
        }
    }

    pub fn see(
        &mut self,
        header: &Header,
        row: usize,
        cells: &[Cell<'_>],
    ) -> Result<(), InputError> {
        for &column in self
            .unnamed
            .iter()
            .filter(|&&column| !cells[column].is_empty())
        {
            // Each time that pandas saves a table, it puts one more before the others.
            let is_from_pandas = !header.names[column].is_empty();
            let is_first = *self.row_labels.get_or_insert(column) == column;
            if !is_from_pandas && (column > self.first_named || !is_first) {
                return Err(header
                    .at_cell(
                        row,
                        column,
                        "the cell has a value, but its column has no name",
                    )
                    .remedy("name the column in the header, or delete it"));
            }
        }
        let is_total = |text: &str| {
            let words = ["total", "totals", "grand total", "sum"];
            words
                .iter()
                .any(|word| text.trim_end_matches(':').eq_ignore_ascii_case(word))
        };
        let first = cells.iter().find(|cell| !cell.is_empty());
        self.last_if_total =
            matches!(first, Some(Cell::Text(text)) if is_total(text)).then_some(row);
        self.totals += usize::from(self.last_if_total.is_some());
        Ok(())
    }

    /// The warnings.
    pub fn finish(&self, header: &Header) -> Result<Vec<InputError>, InputError> {
        if let (Some(row), 1) = (self.last_if_total, self.totals) {
            return Err(header
                .at_row(row, "the last row holds totals, not an example")
                .remedy("delete the row"));
        }
        let warning = |column| {
            header
                .at_column(
                    column,
                    "the column has no name, so it is taken for row labels and left out",
                )
                .remedy("to use it, name it in the header")
        };
        let skipped = header.skipped_rows();
        Ok(skipped
            .into_iter()
            .chain(self.row_labels.map(warning))
            .collect())
    }
}
