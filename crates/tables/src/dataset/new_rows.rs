//! New rows for a fitted model.

use ndarray::Array2;
use rankbench_models::data::{Column, Conventions, Frame, Kind};

use super::headerless;
use super::raw_table::runs;
use super::row_buffer::{NewRows, RowBuffer, may_identify};
use super::row_weights::RowWeights;
use crate::fault::InputError;
use crate::formats::{Batch, Cells, Declared, Header, Reading, indices, to_column};
use crate::parse::Cell;
use crate::parse::number::LARGEST;
use crate::schema::Origin;

/// Matches `columns` by name, in any order, and reads them as the training data was read. A target
/// may be among them, with its labels for categories.
pub fn read_new_rows(
    origin: &Origin,
    columns: &[Column],
    conventions: &Conventions,
    reading: &Reading,
) -> Result<NewRows, InputError> {
    let read = || read_all(origin, columns, conventions, reading, false);
    if reading.keeps_ids && columns.iter().any(may_identify) {
        return read();
    }
    as_they_are(origin, columns, conventions).map_or_else(read, Ok)
}

/// The same for rows that are averaged, and so obey the model's weight and counts where the table
/// has those columns. Each row comes as often as its count says.
pub fn read_weighted_rows(
    origin: &Origin,
    columns: &[Column],
    conventions: &Conventions,
    reading: &Reading,
) -> Result<NewRows, InputError> {
    match (&conventions.weight, &conventions.counts) {
        (None, None) => read_new_rows(origin, columns, conventions, reading),
        _ => read_all(origin, columns, conventions, reading, true),
    }
}

/// As [`read_new_rows`], in batches of about `bytes` each. Only the last has queries.
pub fn read_batches(
    origin: &Origin,
    columns: &[Column],
    conventions: &Conventions,
    reading: &Reading,
    bytes: usize,
    visit: &mut dyn FnMut(NewRows) -> Result<(), InputError>,
) -> Result<(), InputError> {
    let last = read(origin, columns, conventions, reading, false, bytes, visit)?;
    visit(last)
}

fn read_all(
    origin: &Origin,
    columns: &[Column],
    conventions: &Conventions,
    reading: &Reading,
    is_weighted: bool,
) -> Result<NewRows, InputError> {
    let visit = &mut |_| unreachable!("one batch holds every row");
    read(
        origin,
        columns,
        conventions,
        reading,
        is_weighted,
        usize::MAX,
        visit,
    )
}

/// Gives the last batch, and visits those before it.
fn read(
    origin: &Origin,
    columns: &[Column],
    conventions: &Conventions,
    reading: &Reading,
    is_weighted: bool,
    bytes: usize,
    visit: &mut dyn FnMut(NewRows) -> Result<(), InputError>,
) -> Result<NewRows, InputError> {
    let own = columns
        .iter()
        .filter(|column| !conventions.words.contains_key(&column.name));
    let names: Vec<_> = own.map(|column| column.name.as_str()).collect();
    let reading = Reading {
        keeps_empty_rows: true,
        as_format_3: conventions.reads_as_format_3,
        ..reading.clone()
    };
    let table = headerless::open(origin, &names, conventions, &reading)?;
    let header = &table.header;
    let trained = conventions.indices.map(indices::Indices::from_kept);
    indices::check(header.indices, trained, &header.path)?;
    let mut buffer = RowBuffer::new(header, columns, conventions, reading.decimal)?;
    if reading.keeps_ids {
        buffer.pass_ids_through();
    }
    if is_weighted {
        buffer.weights = RowWeights::new(header, conventions, reading.decimal)?;
    }
    let step = (bytes / 4 / buffer.row_bytes()).clamp(1, 4096);
    let needs_a_cell = buffer.query.is_some() || buffer.weights.raw_columns().next().is_some();
    let mut add = |cells: &[Cells<'_>], rows: std::ops::Range<usize>, places: &[usize]| {
        rows.clone().step_by(step).try_for_each(|start| {
            if buffer.bytes >= bytes {
                visit(buffer.take()?)?;
            }
            buffer.extend(cells, start..rows.end.min(start + step), places)
        })
    };
    // Empty rows are answered, unless they are at the end or every row needs a query or a weight.
    let mut empty_rows = Vec::new();
    let empty = Vec::from_iter(header.names.iter().map(|_| Cells::Empty));
    (table.batches)(header, &vec![true; empty.len()], &mut |batch| {
        let batch = with_durations_as_trained(header, batch, conventions);
        let cells = batch.columns();
        let is_empty = |row| header.may_have_gaps && Cells::first_filled(&cells, row).is_none();
        for (is_empty, rows) in runs(batch.rows(), is_empty) {
            if is_empty {
                empty_rows.extend(&batch.places[rows]);
                continue;
            } else if !needs_a_cell {
                add(
                    &empty,
                    0..empty_rows.len(),
                    &std::mem::take(&mut empty_rows),
                )?;
            }
            add(&cells, rows, &batch.places)?;
        }
        Ok(())
    })?;
    buffer.take_last(empty_rows.len(), conventions)
}

/// An older model takes seconds, to the microsecond, which undoes the rounding of the division
/// into days.
pub(super) fn with_durations_as_trained(
    header: &Header,
    batch: Batch,
    conventions: &Conventions,
) -> Batch {
    const SECONDS_A_DAY: f64 = 86_400.0;
    if !conventions.durations_in_seconds {
        return batch;
    }
    let seconds = |cell| match cell {
        Cell::Real(days) => Cell::Real((days * SECONDS_A_DAY * 1e6).round() / 1e6),
        other => other,
    };
    let mut columns = batch.frame.columns().to_vec();
    for (index, cells) in batch.columns().iter().enumerate() {
        if header.declared[index] == Declared::Duration {
            columns[index] = to_column((0..batch.rows()).map(|row| seconds(cells.get(row))));
        }
    }
    Batch::new(columns, batch.places.clone())
}

/// A matrix of exactly the model's columns needs no reading, unless the model has codes for them
/// or a cell is at fault. This keeps the cost of one row to microseconds.
fn as_they_are(origin: &Origin, columns: &[Column], conventions: &Conventions) -> Option<NewRows> {
    let Origin::Frame(table) = origin else {
        return None;
    };
    let (names, cells) = table.as_matrix()?;
    let is_plain = |Column { name, kind }: &Column| {
        *kind == Kind::Number
            && !conventions.ordered.contains_key(name)
            && !conventions.units.contains_key(name)
            && !conventions.missing.contains_key(name)
    };
    let fits = conventions.query.is_none()
        && names.iter().eq(columns.iter().map(|column| &column.name))
        && columns.iter().all(is_plain)
        && !cells.iter().any(|cell| cell.abs() > LARGEST);
    let shape = (cells.len() / columns.len().max(1), columns.len());
    fits.then(|| NewRows {
        path: table.name.as_str().into(),
        earlier: 0,
        is_last: true,
        frame: Frame {
            columns: columns.to_vec(),
            // Adding zero turns -0 into 0.
            cells: Array2::from_shape_fn(shape, |(row, column)| {
                cells[row * shape.1 + column] + 0.0
            }),
        },
        unseen: Default::default(),
        queries: None,
        weights: None,
        others: Vec::new(),
        warnings: Vec::new(),
    })
}
