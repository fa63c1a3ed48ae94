//! Polars columns as rows of cells.

use std::ops::Range;

use polars::prelude::{Column, DataType, PolarsResult, TimeUnit};

use super::cell::Cell;
use super::date::{MICROSECONDS_A_DAY, midnight};
use super::header::Header;
use super::table::Visit;
use crate::fault::InputError;

type Cells<'a> = Box<dyn Iterator<Item = Cell<'a>> + 'a>;

/// A column that is `None` gives empty cells. `rows` count from 0.
pub fn visit(
    header: &Header,
    columns: &[Option<&Column>],
    rows: Range<usize>,
    visit: &mut Visit<'_>,
) -> Result<(), InputError> {
    let failed = |column, error| {
        header
            .at_column(column, format!("cannot read the column: {error}"))
            .remedy("store it as numbers or text")
    };
    let mut plain = Vec::with_capacity(columns.len());
    for (index, column) in columns.iter().enumerate() {
        let column = column.map(to_plain_type).transpose();
        plain.push(column.map_err(|error| failed(index, error))?);
    }
    let mut cells: Vec<Cells<'_>> = Vec::with_capacity(columns.len());
    for (index, column) in plain.iter().enumerate() {
        cells.push(match column {
            Some(column) => cells_of(column).map_err(|error| failed(index, error))?,
            None => Box::new(std::iter::empty()),
        });
    }
    let mut row = Vec::with_capacity(columns.len());
    for number in rows {
        row.clear();
        row.extend(
            cells
                .iter_mut()
                .map(|column| column.next().unwrap_or(Cell::EMPTY)),
        );
        visit(number + 1, &row)?;
    }
    Ok(())
}

/// One that [`cells_of`] takes.
fn to_plain_type(column: &Column) -> PolarsResult<Column> {
    use DataType::*;
    // An identifier too long for an integer keeps its digits as text.
    let whole = || column.strict_cast(&Int64).or_else(|_| column.cast(&String));
    match column.dtype() {
        Boolean | Date | Datetime(..) | Duration(_) => Ok(column.clone()),
        Decimal(_, 0) => whole(),
        Float16 | Float32 | Float64 | Decimal(..) => column.cast(&Float64),
        kind if kind.is_integer() => whole(),
        _ => column.cast(&String),
    }
}

fn cells_of(column: &Column) -> PolarsResult<Cells<'_>> {
    fn or_empty<'a, T: 'a>(
        values: impl Iterator<Item = Option<T>> + 'a,
        cell: impl Fn(T) -> Cell<'a> + 'a,
    ) -> Cells<'a> {
        Box::new(values.map(move |value| value.map_or(Cell::EMPTY, &cell)))
    }
    Ok(match *column.dtype() {
        DataType::Float64 => or_empty(column.f64()?.iter(), Cell::Real),
        DataType::Int64 => or_empty(column.i64()?.iter(), Cell::Integer),
        DataType::Boolean => or_empty(column.bool()?.iter(), Cell::Flag),
        DataType::Date => or_empty(column.date()?.physical().iter(), |days| {
            Cell::Instant(midnight(days))
        }),
        // The instants are stored in UTC, whatever zone they are shown in.
        DataType::Datetime(unit, _) => {
            or_empty(column.datetime()?.physical().iter(), move |time| {
                Cell::Instant(match unit {
                    TimeUnit::Milliseconds => time.saturating_mul(1000),
                    TimeUnit::Microseconds => time,
                    TimeUnit::Nanoseconds => time.div_euclid(1000),
                })
            })
        }
        DataType::Duration(unit) => {
            let day = match unit {
                TimeUnit::Milliseconds => MICROSECONDS_A_DAY / 1000,
                TimeUnit::Microseconds => MICROSECONDS_A_DAY,
                TimeUnit::Nanoseconds => MICROSECONDS_A_DAY * 1000,
            };
            let spans = column.duration()?.physical().iter();
            or_empty(spans, move |span| Cell::Real(span as f64 / day as f64))
        }
        _ => or_empty(column.str()?.iter(), Cell::text),
    })
}
