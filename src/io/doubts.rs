//! What reads without a fault and still is probably not what the user meant.

use super::column::{ColumnReader, drop_line};
use super::roles::is_unnamed;
use super::table::{Cell, Header};
use super::words::{fold, quoted, yaml};
use super::{InputError, number};

/// Whether a column with so many different values names its rows and does not describe them.
pub fn is_id_like(distinct: usize, cells: usize) -> bool {
    distinct >= 10 && 2 * distinct > cells || distinct >= 4 && distinct == cells
}

/// Such as "12 kg", "5%" or "$3.50".
fn has_unit(text: &str) -> bool {
    let is_unit = |c: char| c.is_alphabetic() || c.is_whitespace() || "%°/$€£¥".contains(c);
    let amount = text
        .trim_start_matches(['$', '€', '£', '¥', ' '])
        .trim_end_matches(is_unit);
    number::value(amount).is_some()
}

/// Without what a slip of the hand changes: spacing, a full stop at the end, full-width letters.
fn outline(text: &str) -> String {
    let narrow = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    };
    let kept = text
        .trim_end_matches('.')
        .chars()
        .filter(|c| !c.is_whitespace());
    fold(&kept.map(narrow).collect::<String>())
}

pub fn about_feature(
    header: &Header,
    reader: &ColumnReader,
    is_listed: bool,
) -> Option<InputError> {
    let (column, spellings) = (reader.column, &reader.spellings.all);
    let listing = format!("`categorical: [{}]`", yaml(&header.names[column]));
    let Some(first) = spellings.first() else {
        let doubt = header.at_column(column, "the column has no values");
        return (reader.numbers == 0).then(|| doubt.remedy(drop_line(header, column)));
    };
    let with_units = |text: &str| has_unit(text) && number::value(text).is_none();
    if !is_listed && spellings.len() > 1 && spellings.iter().all(|s| with_units(&s.text)) {
        let cause = format!(
            "cells such as {} are read as categories, not as numbers",
            quoted(&first.text)
        );
        let remedy = format!("remove the units from the cells, or confirm with {listing}");
        return Some(header.at_column(column, cause).remedy(remedy));
    }
    if is_id_like(spellings.len(), reader.texts()) {
        let cause = format!(
            "it looks like an identifier: {} different texts in {} cells, each read as a category",
            spellings.len(),
            reader.texts()
        );
        return Some(
            header
                .at_column(column, cause)
                .remedy(drop_line(header, column)),
        );
    }
    let case_twins = reader.spellings.twins(fold);
    let (later, earlier) = case_twins.or_else(|| reader.spellings.twins(outline))?;
    let (reading, remedy) = if case_twins.is_some() && !is_listed {
        ("one category", format!("to keep them apart, add {listing}"))
    } else {
        (
            "two categories",
            "if they are one, spell them alike".to_owned(),
        )
    };
    let cause = format!(
        "{} and {} are read as {reading}",
        quoted(&later.text),
        quoted(&earlier.text)
    );
    Some(
        header
            .at_cell(later.first_row, column, cause)
            .remedy(remedy),
    )
}

pub fn about_classes(header: &Header, reader: &ColumnReader) -> Option<InputError> {
    let spellings = reader.spellings.all.iter();
    let (numbers, texts): (Vec<_>, Vec<_>) =
        spellings.partition(|s| number::value(&s.text).is_some());
    let stray = texts.first().filter(|_| !numbers.is_empty())?;
    let cause = format!(
        "{} is read as a class, among classes that are numbers",
        quoted(&stray.text)
    );
    Some(header.at_cell(stray.first_row, reader.column, cause))
}

/// Watches for cells that are no part of the data: under no name, or in a row of totals.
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
            if column > self.first_named || *self.row_labels.get_or_insert(column) != column {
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
    pub fn finish(self, header: &Header) -> Result<Vec<InputError>, InputError> {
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
        Ok(self.row_labels.map(warning).into_iter().collect())
    }
}
