//! CSV, TSV and space-separated tables.

use std::path::Path;

use super::file::empty;
use super::header::{Header, Numbering};
use super::header_row::{SEARCHED_ROWS, used_width};
use super::reading::Reading;
use super::records::{Records, SEPARATORS, SPACES};
use super::table::{Table, VisitRow, unnamed};
use super::{further_header, header_row, spanning_header};
use crate::fault::{InputError, counted, fold, quoted};
use crate::parse::Cell;
use crate::parse::number;

/// Very wide rows end the search for the header early.
const SEARCHED_BYTES: u64 = 1 << 19;

pub fn open(path: &Path, reading: &Reading, expected: &[&str]) -> Result<Table, InputError> {
    let Layout {
        separator,
        rows,
        above,
    } = find_header(path, reading, expected)?;
    let mut records = Records::open(path, reading, separator)?;
    let mut header = if reading.headerless {
        let names = (0..rows.iter().map(|row| used_width(row)).max().unwrap_or(0)).map(unnamed);
        Header::new(path, names.collect(), Numbering::Lines, None)
    } else {
        for _ in 0..above {
            records.advance()?;
        }
        let (line, (names, below)) = (records.advance()?, (&rows[above], &rows[above + 1..]));
        let joined = spanning_header::join(names, below);
        let names = joined.as_ref().map_or(names, |(names, _)| names);
        let row_names = has_row_names(names, below).then(String::new);
        let all = row_names
            .into_iter()
            .chain(names[..used_width(names)].iter().cloned());
        if let Some(name) = expected
            .first()
            .filter(|name| is_data_row(name, names, below))
        {
            let cause = format!(
                "{} is a value in a row of data, so the table seems to have no header",
                quoted(name)
            );
            return Err(InputError::new(path, cause)
                .at(format!("line {}", line.unwrap_or(1)))
                .remedy("add a header, or `header: false`, which names the columns c1, c2, ..."));
        }
        let mut header = Header::new(path, all.collect(), Numbering::Lines, line);
        header.further = joined.map_or_else(
            || further_header::find(&header.names, below),
            |joined| joined.1,
        );
        header
    };
    header.is_headerless = reading.headerless;
    header.semicolons = separator == b';';
    header.may_have_gaps = true;
    records.empty_row = reading.keeps_empty_rows.then_some(header.names.len());
    Ok(Table::from_rows(header, |header, visit| {
        visit_checked(records, header, &mut further_header::skip(header, visit))
    }))
}

fn spellings(records: &Records, separator: u8) -> Vec<String> {
    let cells = records.cells();
    // NumPy starts a header with "# ".
    let is_comment = separator == SPACES && matches!(cells[..], [Cell::Text("#"), _, ..]);
    let cells = &cells[usize::from(is_comment)..];
    cells
        .iter()
        .map(|cell| cell.spelling().into_owned())
        .collect()
}

/// The first rows, as the likeliest separator splits them.
struct Layout {
    separator: u8,
    rows: Vec<Vec<String>>,
    /// How many of them stand above the header.
    above: usize,
}

fn find_header(path: &Path, reading: &Reading, expected: &[&str]) -> Result<Layout, InputError> {
    let (mut found, mut first_error) = (Vec::new(), None);
    for separator in SEPARATORS {
        let mut records = Records::open(path, reading, separator)?;
        let mut rows = Vec::new();
        while rows.len() < SEARCHED_ROWS
            && (records.bytes_read() < SEARCHED_BYTES || rows.len() < 3)
        {
            match records.advance() {
                Ok(Some(_)) => rows.push(spellings(&records, separator)),
                Ok(None) => break,
                // Quotes may be sound under another separator.
                Err(error) => {
                    first_error.get_or_insert(error);
                    break;
                }
            }
        }
        // In "a, b, grade" the spaces only pad the commas.
        let pads = |row: &[String]| separator == SPACES && row[0].ends_with([',', ';']);
        let row = header_row::find(&rows, expected).filter(|(index, _)| !pads(&rows[*index]));
        found.extend(row.map(|(above, score)| {
            (
                Layout {
                    separator,
                    rows,
                    above,
                },
                score,
            )
        }));
    }
    // Of equal maxima the last one is taken.
    let best = found
        .into_iter()
        .rev()
        .max_by_key(|(_, score)| score.across_separators());
    match (best, first_error) {
        (Some((_, score)), Some(error)) if score.expected_names == 0 => Err(error),
        (Some((layout, _)), _) => Ok(layout),
        (None, error) => Err(error.unwrap_or_else(|| empty(path))),
    }
}

/// R leaves the column of row names out of the header. They are distinct, and no measurements.
fn has_row_names(names: &[String], below: &[Vec<String>]) -> bool {
    let mut seen = std::collections::HashSet::new();
    let is_name = |text: &String| number::value(text).is_none_or(|n| n.fract() == 0.0 && n >= 0.0);
    below.len() > 2
        && used_width(names) == names.len()
        && below.iter().any(|row| used_width(row) == row.len())
        && below
            .iter()
            .all(|row| row.len() == names.len() + 1 && is_name(&row[0]) && seen.insert(&row[0]))
}

/// Whether the row that has `name` holds numbers in no order, and other rows have that name too.
fn is_data_row(name: &str, row: &[String], below: &[Vec<String>]) -> bool {
    let numbers: Vec<f64> = row.iter().filter_map(|cell| number::value(cell)).collect();
    let counts_columns =
        numbers.len() == row.len() && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    let recurs = |column: usize| {
        below
            .iter()
            .any(|other| other != row && other.get(column) == row.get(column))
    };
    let column = row.iter().position(|cell| fold(cell) == fold(name.trim()));
    !numbers.is_empty() && !counts_columns && column.is_some_and(recurs)
}

fn visit_checked(
    mut records: Records,
    header: &Header,
    visit: &mut VisitRow<'_>,
) -> Result<(), InputError> {
    let width = header.names.len();
    // Empty cells past the last column are harmless only if every row has them: on one row
    // alone they mean that its cells have shifted.
    let mut first_row = None;
    while let Some(line) = records.advance()? {
        let cells = records.cells();
        if cells.iter().all(|cell| cell.is_empty()) {
            visit(line, &cells[..width])?;
            continue;
        }
        let (first_line, length) = *first_row.get_or_insert((line, cells.len()));
        let fits = cells.len() >= width && cells[width..].iter().all(|cell| cell.is_empty());
        if !fits || cells.len() > length {
            return Err(wrong_length(header, line, cells.len()));
        } else if cells.len() < length {
            return Err(wrong_length(header, first_line, length));
        }
        if let Some(column) = records.cell_spanning_rows() {
            return Err(header
                .at_cell(
                    line,
                    column,
                    "a quote opens here and closes lines later, with whole rows in between",
                )
                .remedy(
                    "if the quotes are part of the text, put the cell in quotes and double them",
                ));
        }
        visit(line, &cells[..width])?;
    }
    Ok(())
}

pub fn wrong_length(header: &Header, row: usize, length: usize) -> InputError {
    let width = header.names.len();
    let cause = format!(
        "the row has {}, but the table has {}",
        counted(length, "cell"),
        counted(width, "column")
    );
    if length < width {
        header
            .at_cell(row, length, cause)
            .remedy("add the cells that it lacks, with NA for a missing value, or delete the line")
    } else {
        header.at_row(row, cause).remedy(format!(
            "put quotes around a cell that holds the separator, or name column {} in the header",
            width + 1
        ))
    }
}
