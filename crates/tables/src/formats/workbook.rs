//! Excel workbooks, streamed cell by cell: one stray cell in a far corner must not cost a grid.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;

use calamine::{DataRef, ExcelDateTime, Reader, Xlsx, XlsxError};
use chrono::NaiveDate;

use super::delimited::wrong_length;
use super::file::empty;
use super::header::{Further, Header, Numbering};
use super::header_row::{HeaderScore, SEARCHED_ROWS};
use super::reading::Reading;
use super::table::{Table, VisitRow};
use super::workbook_styles::{self, Archive};
use super::{further_header, header_row, spanning_header};
use crate::fault::{InputError, fold, listed, quoted, yaml};
use crate::parse::Cell;
use crate::parse::date::midnight;

struct Workbook {
    sheets: Xlsx<Box<dyn Archive>>,
    /// Model files 1 to 3 had times cut off at the second.
    drops_milliseconds: bool,
}

const LAST_COLUMN: usize = 16_383;

/// A cell that outlives the reader's step.
#[derive(Clone)]
enum Value {
    Typed(Cell<'static>),
    Text(String),
}

impl Value {
    fn new(data: &DataRef<'_>, drops_milliseconds: bool) -> Self {
        Self::Typed(match data {
            DataRef::Float(number) => Cell::Real(*number),
            DataRef::Bool(flag) => Cell::Flag(*flag),
            // A time of day is a share of a day, as a duration is.
            DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
                Cell::Real(time.as_f64())
            }
            DataRef::DateTime(time) if let Some(instant) = instant(time, drops_milliseconds) => {
                Cell::Instant(instant, 0)
            }
            other => return Self::Text(calamine::Data::from(other.clone()).to_string()),
        })
    }

    fn cell(&self) -> Cell<'_> {
        match self {
            Self::Typed(cell) => *cell,
            Self::Text(text) => Cell::text(text),
        }
    }
}

/// A share of a day is seldom exact, so 22:00 may come as 21:59:59 and 1000 milliseconds.
fn instant(time: &ExcelDateTime, drops_milliseconds: bool) -> Option<i64> {
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let date = NaiveDate::from_ymd_opt(year.into(), month.into(), day.into())?;
    let seconds = 3600 * i64::from(hour) + 60 * i64::from(minute) + i64::from(second);
    let milli = if drops_milliseconds { 0 } else { milli.into() };
    Some(midnight(date.to_epoch_days()) + seconds * 1_000_000 + milli * 1000)
}

/// Where one sheet's header would be.
struct Candidate {
    sheet: String,
    row: usize,
    names: Vec<String>,
    further: Further,
    score: HeaderScore,
}

pub fn open(path: &Path, reading: &Reading, expected: &[&str]) -> Result<Table, InputError> {
    let mut workbook = Workbook {
        sheets: Xlsx::new(workbook_styles::open(path, reading)?).map_err(|e| damaged(path, &e))?,
        drops_milliseconds: reading.as_format_3,
    };
    let Candidate {
        sheet,
        row,
        names,
        further,
        ..
    } = choose_sheet(path, &mut workbook, reading, expected)?;
    let (names, row) = match reading.headerless {
        true => ((0..names.len()).map(super::table::unnamed).collect(), 0),
        false => (names, row),
    };
    let mut header = Header::new(path, names, Numbering::Sheet(sheet.clone()), Some(row));
    header.is_headerless = reading.headerless;
    if !reading.headerless {
        header.further = further;
    }
    // From the first cell of each merged range below the header, to its last row.
    let merged = workbook
        .sheets
        .worksheet_merge_cells(&sheet)
        .transpose()
        .map_err(|e| damaged(path, &e))?;
    let merged = merged
        .into_iter()
        .flatten()
        .filter(|range| range.start.0 as usize >= row);
    let merged: HashMap<_, _> = merged
        .map(|range| (range.start, range.end.0 as usize + 1))
        .collect();
    let rows = move |header: &Header, visit: &mut VisitRow<'_>| {
        let (width, mut visit) = (header.names.len(), further_header::skip(header, visit));
        // For each column, a merged cell's value and its last row.
        let mut spanning = vec![(Value::Typed(Cell::EMPTY), 0); width];
        let outcome = walk(&mut workbook, &sheet, &mut |number, mut cells| {
            let visited = if number <= row {
                Ok(())
            } else if cells.len() > width {
                Err(wrong_length(header, number, cells.len())
                    .remedy("clear the cells beside the table, or name their column in the header"))
            } else {
                cells.resize(width, Cell::EMPTY);
                for (column, (cell, span)) in cells.iter().zip(&mut spanning).enumerate() {
                    if let Some(&last) = merged.get(&(number as u32 - 1, column as u32)) {
                        let value = match *cell {
                            Cell::Real(number) => Value::Typed(Cell::Real(number)),
                            text => Value::Text(text.spelling().into_owned()),
                        };
                        *span = (value, last);
                    }
                }
                let spread = cells
                    .iter()
                    .zip(&spanning)
                    .map(|(&own, (value, last))| if number <= *last { value.cell() } else { own });
                visit(number, &spread.collect::<Vec<_>>())
            };
            visited.map_or_else(
                |error| ControlFlow::Break(Err(error)),
                ControlFlow::Continue,
            )
        });
        outcome.map_err(|error| damaged(&header.path, &error))?
    };
    Ok(Table::from_rows(header, rows))
}

fn choose_sheet(
    path: &Path,
    workbook: &mut Workbook,
    reading: &Reading,
    expected: &[&str],
) -> Result<Candidate, InputError> {
    let is_table = |sheet: &&calamine::Sheet| sheet.typ == calamine::SheetType::WorkSheet;
    let all = workbook.sheets.sheets_metadata().iter().filter(is_table);
    let mut sheets: Vec<_> = all.map(|sheet| sheet.name.clone()).collect();
    if let Some(wanted) = &reading.sheet {
        let Some(sheet) = sheets
            .iter()
            .find(|name| fold(name.trim()) == fold(wanted.trim()))
        else {
            return Err(
                InputError::new(path, format!("there is no sheet {}", quoted(wanted)))
                    .remedy(format!("the sheets are {}", listed(&sheets))),
            );
        };
        sheets = vec![sheet.clone()];
    }
    let mut candidates = Vec::new();
    for sheet in sheets {
        let found = find_header(workbook, sheet, expected);
        candidates.extend(found.map_err(|error| damaged(path, &error))?);
    }
    candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.score));
    let most = candidates
        .first()
        .ok_or_else(|| empty(path))?
        .score
        .expected_names;
    let tied = candidates
        .iter()
        .filter(|c| most > 0 && c.score.expected_names == most);
    let tied: Vec<_> = tied.map(|candidate| &candidate.sheet).collect();
    if tied.len() > 1 {
        let cause = format!("the table could be on any of the sheets {}", listed(&tied));
        let remedy = format!("name one, such as `sheet: {}`", yaml(tied[0]));
        return Err(InputError::new(path, cause).remedy(remedy));
    }
    Ok(candidates.swap_remove(0))
}

fn find_header(
    workbook: &mut Workbook,
    sheet: String,
    expected: &[&str],
) -> Result<Option<Candidate>, XlsxError> {
    let (mut numbers, mut rows) = (Vec::new(), Vec::<Vec<String>>::new());
    let _ = walk(workbook, &sheet, &mut |number, cells| {
        numbers.push(number);
        rows.push(
            cells
                .iter()
                .map(|cell| cell.spelling().into_owned())
                .collect(),
        );
        if rows.len() < SEARCHED_ROWS {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(Ok(()))
        }
    })?;
    Ok(header_row::find(&rows, expected).map(|(index, score)| {
        let (names, below) = (&rows[index], &rows[index + 1..]);
        let (names, further) = spanning_header::join(names, below)
            .unwrap_or_else(|| (names.clone(), further_header::find(names, below)));
        Candidate {
            sheet,
            row: numbers[index],
            names,
            further,
            score,
        }
    }))
}

type Step<'a> = dyn FnMut(usize, Vec<Cell<'_>>) -> ControlFlow<Result<(), InputError>> + 'a;

/// Gives each row that is not blank, up to its last cell that is not empty, until `step` breaks.
fn walk(
    workbook: &mut Workbook,
    sheet: &str,
    step: &mut Step<'_>,
) -> Result<Result<(), InputError>, XlsxError> {
    let mut reader = workbook.sheets.worksheet_cells_reader(sheet)?;
    let (mut row, mut values) = (0, Vec::<Value>::new());
    loop {
        let cell = reader.next_cell()?;
        if !values.is_empty()
            && cell
                .as_ref()
                .is_none_or(|cell| cell.get_position().0 != row)
        {
            let cells = values.iter().map(Value::cell).collect();
            if let ControlFlow::Break(outcome) = step(row as usize + 1, cells) {
                return Ok(outcome);
            }
            values.clear();
        }
        let Some(cell) = cell else { return Ok(Ok(())) };
        row = cell.get_position().0;
        let column = (cell.get_position().1 as usize).min(LAST_COLUMN);
        let value = Value::new(cell.get_value(), workbook.drops_milliseconds);
        if !value.cell().is_empty() {
            values.resize(values.len().max(column + 1), Value::Text(String::new()));
            values[column] = value;
        }
    }
}

fn damaged(path: &Path, error: &XlsxError) -> InputError {
    InputError::new(
        path,
        format!("cannot read it as an .xlsx workbook: {error}"),
    )
    .remedy("save it again as .xlsx or CSV; if it is an archive, unpack it")
}
