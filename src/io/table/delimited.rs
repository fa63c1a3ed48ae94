//! CSV, TSV and space-separated tables.
//!
//! Polars pads short rows, keeps blank ones and reports no line numbers, so each row's shape is
//! checked first and polars is given the sound rows.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use polars::prelude::{CsvReadOptions, DataType, Field, Schema, SerReader};

use super::header::Numbering;
use super::header_row::{self, SEARCHED_ROWS, used_width};
use super::records::{Records, SEPARATORS, SPACES};
use super::{Cell, Header, Reading, Table, Visit, empty, frame};
use crate::io::InputError;
use crate::io::words::counted;

/// Very wide rows end the search for the header early.
const SEARCHED_BYTES: u64 = 1 << 19;

/// Larger and wider tables are streamed without polars. It is built unoptimised, and it sets up
/// buffers for each column of each chunk, so on those it would take most of the time and memory.
const FRAME_BYTES: u64 = 1 << 24;
const FRAME_COLUMNS: usize = 256;

pub fn open(path: &Path, reading: &Reading, expected: &[&str]) -> Result<Table, InputError> {
    let (separator, above) = find_header(path, reading, expected)?;
    let mut records = Records::open(path, reading, separator)?;
    for _ in 0..above {
        records.advance()?;
    }
    let mut header = read_header(path, &mut records, separator)?;
    header.semicolons = separator == b';';
    let is_small = path.metadata().is_ok_and(|file| file.len() <= FRAME_BYTES);
    let rows = move |header: &Header, visit: &mut Visit<'_>| {
        if !is_small || header.names.len() > FRAME_COLUMNS {
            return visit_checked(records, header, visit);
        }
        let mut tidy = Tidy::default();
        visit_checked(records, header, &mut |line, cells| {
            tidy.push(line, cells);
            Ok(())
        })?;
        tidy.visit(header, visit)
    };
    Ok(Table {
        header,
        rows: Box::new(rows),
    })
}

/// A clean CSV that is part of the program.
pub fn embedded(name: &str, csv: &'static str) -> Result<Table, InputError> {
    let path = Path::new(name);
    let mut records = Records::new(path, Box::new(csv.as_bytes()), b',');
    Ok(Table {
        header: read_header(path, &mut records, b',')?,
        rows: Box::new(|header, visit| visit_checked(records, header, visit)),
    })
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

/// The separator, and the number of rows above the header.
fn find_header(
    path: &Path,
    reading: &Reading,
    expected: &[&str],
) -> Result<(u8, usize), InputError> {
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
        found.extend(row.map(|row| (separator, row)));
    }
    // Of equal maxima the last one is taken.
    let best = found
        .into_iter()
        .rev()
        .max_by_key(|(_, row)| row.1.across_separators());
    match (best, first_error) {
        (Some((_, (_, likeness))), Some(error)) if likeness.expected_names == 0 => Err(error),
        (Some((separator, (above, _))), _) => Ok((separator, above)),
        (None, error) => Err(error.unwrap_or_else(|| empty(path))),
    }
}

fn read_header(path: &Path, records: &mut Records, separator: u8) -> Result<Header, InputError> {
    let line = records.advance()?;
    let mut names = spellings(records, separator);
    names.truncate(used_width(&names));
    Header::new(path, names, Numbering::Lines, line)
}

fn visit_checked(
    mut records: Records,
    header: &Header,
    visit: &mut Visit<'_>,
) -> Result<(), InputError> {
    let width = header.names.len();
    // Empty cells past the last column are harmless only if every row has them: on one row
    // alone they mean that its cells have shifted.
    let mut first_row = None;
    while let Some(line) = records.advance()? {
        let cells = records.cells();
        let (first_line, length) = *first_row.get_or_insert((line, cells.len()));
        let fits = cells.len() >= width && cells[width..].iter().all(|cell| cell.is_empty());
        if !fits || cells.len() > length {
            return Err(wrong_length(header, line, cells.len()));
        } else if cells.len() < length {
            return Err(wrong_length(header, first_line, length));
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

/// Checked rows, in the one dialect that polars is sure to read rightly.
#[derive(Default)]
struct Tidy {
    csv: String,
    lines: Vec<usize>,
}

impl Tidy {
    fn push(&mut self, line: usize, cells: &[Cell<'_>]) {
        self.lines.push(line);
        for cell in cells {
            let text = cell.spelling();
            if text.is_empty() || text.bytes().any(|byte| b",\"\n".contains(&byte)) {
                self.csv += &format!("\"{}\"", text.replace('"', "\"\""));
            } else {
                self.csv += &text;
            }
            self.csv.push(',');
        }
        self.csv.pop();
        self.csv.push('\n');
    }

    fn visit(self, header: &Header, visit: &mut Visit<'_>) -> Result<(), InputError> {
        if self.lines.is_empty() {
            return Ok(());
        }
        // As text, since a postcode keeps its zeros and the decimal mark is not yet known.
        let field = |column: usize| Field::new(column.to_string().into(), DataType::String);
        let schema: Schema = (0..header.names.len()).map(field).collect();
        let frame = CsvReadOptions::default()
            .with_has_header(false)
            .with_schema(Some(Arc::new(schema)))
            .with_infer_schema_length(Some(0))
            .into_reader_with_file_handle(Cursor::new(self.csv))
            .finish()
            .map_err(|error| header.error(format!("cannot read the table: {error}")))?;
        let columns: Vec<_> = frame.columns().iter().map(Some).collect();
        frame::visit(header, &columns, self.lines.into_iter(), visit)
    }
}
