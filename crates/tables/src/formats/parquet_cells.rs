//! Polars columns as rows of cells.

use polars::prelude::{Column, DataType, PolarsResult, TimeUnit};

use super::cell::Cell;
use super::header::Header;
use super::table::Visit;
use crate::fault::InputError;

type Cells<'a> = Box<dyn Iterator<Item = Cell<'a>> + 'a>;

/// A column that is `None` gives empty cells. Rows with nothing in them are left out.
pub fn visit(
    header: &Header,
    columns: &[Option<&Column>],
    row_numbers: impl Iterator<Item = usize>,
    visit: &mut Visit<'_>,
) -> Result<(), InputError> {
    let failed = |column, error| {
        header
            .at_column(column, format!("cannot read the column: {error}"))
            .remedy("store it as numbers or text")
    };
    let mut plain = Vec::with_capacity(columns.len());
    for (index, column) in columns.iter().enumerate() {
        plain.push(
            column
                .map(to_plain_type)
                .transpose()
                .map_err(|e| failed(index, e))?,
        );
    }
    let mut cells: Vec<Cells<'_>> = Vec::with_capacity(columns.len());
    for (index, column) in plain.iter().enumerate() {
        cells.push(match column {
            Some(column) => cells_of(column).map_err(|error| failed(index, error))?,
            None => Box::new(std::iter::empty()),
        });
    }
    let mut row = Vec::with_capacity(columns.len());
    for number in row_numbers {
        row.clear();
        row.extend(
            cells
                .iter_mut()
                .map(|column| column.next().unwrap_or(Cell::EMPTY)),
        );
        if !row.iter().all(|cell| cell.is_empty()) {
            visit(number, &row)?;
        }
    }
    Ok(())
}

fn to_plain_type(column: &Column) -> PolarsResult<Column> {
    match column.dtype() {
        DataType::Float64 | DataType::Int64 | DataType::String => Ok(column.clone()),
        DataType::Float16 | DataType::Float32 => column.cast(&DataType::Float64),
        DataType::Duration(unit) => {
            let in_a_second = match unit {
                TimeUnit::Milliseconds => 1e3,
                TimeUnit::Microseconds => 1e6,
                TimeUnit::Nanoseconds => 1e9,
            };
            Ok(column.to_physical_repr().cast(&DataType::Float64)? / in_a_second)
        }
        // The instants are stored in UTC, whatever zone they are shown in.
        DataType::Datetime(unit, Some(_)) => {
            let universal = column
                .to_physical_repr()
                .cast(&DataType::Datetime(*unit, None))?;
            universal.cast(&DataType::String)
        }
        kind if kind.is_integer() && *kind != DataType::UInt64 => column.cast(&DataType::Int64),
        _ => column.cast(&DataType::String),
    }
}

fn cells_of(column: &Column) -> PolarsResult<Cells<'_>> {
    fn or_empty<'a, T: 'a>(
        values: impl Iterator<Item = Option<T>> + 'a,
        cell: fn(T) -> Cell<'a>,
    ) -> Cells<'a> {
        Box::new(values.map(move |value| value.map_or(Cell::EMPTY, cell)))
    }
    Ok(match column.dtype() {
        DataType::Float64 => or_empty(column.f64()?.iter(), Cell::Real),
        DataType::Int64 => or_empty(column.i64()?.iter(), Cell::Integer),
        _ => or_empty(column.str()?.iter(), Cell::text),
    })
}
