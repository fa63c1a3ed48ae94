//! New rows for a fitted model.

use ndarray::Array2;
use rankbench_models::data::{Column, Conventions, Frame, Kind};

use super::batch::{Batch, NewRows};
use super::headerless;
use crate::fault::InputError;
use crate::formats::{Cell, Declared, Reading, indices};
use crate::parse::{LARGEST, check_decimal_marks};
use crate::survey::Origin;

/// Matches `columns` by name, in any order, and reads them as the training data was read. A target
/// may be among them, with its labels for categories.
pub fn read_new_rows(
    origin: &Origin,
    columns: &[Column],
    conventions: &Conventions,
    reading: &Reading,
) -> Result<NewRows, InputError> {
    let mut whole = as_they_are(origin, columns, conventions);
    if whole.is_none() {
        read_batches(
            origin,
            columns,
            conventions,
            reading,
            usize::MAX,
            &mut |rows| {
                whole = Some(rows);
                Ok(())
            },
        )?;
    }
    Ok(whole.expect("every table has a last batch"))
}

/// The same, in batches of about `bytes` each. Only the last has queries. Where late rows show
/// that early ones were misread, it starts again.
pub fn read_batches(
    origin: &Origin,
    columns: &[Column],
    conventions: &Conventions,
    reading: &Reading,
    bytes: usize,
    visit: &mut dyn FnMut(NewRows) -> Result<(), InputError>,
) -> Result<(), InputError> {
    let own = columns
        .iter()
        .filter(|column| !conventions.words.contains_key(&column.name));
    let names: Vec<_> = own.map(|column| column.name.as_str()).collect();
    let reading = Reading {
        keeps_empty_rows: true,
        ..reading.clone()
    };
    let mut known = None;
    loop {
        let table = headerless::open(origin, &names, conventions, &reading)?;
        let header = &table.header;
        indices::check(
            header.indices,
            conventions.indices.map(indices::Indices::from_kept),
            &header.path,
        )?;
        let mut batch = Batch::new(header, columns, conventions, reading.decimal)?;
        batch.assumed.clone_from(&known);
        // Empty rows are gaps after the last filled one, and wherever a row needs a query.
        let (mut left_out, mut waiting) = (0, 0);
        let empty = vec![Cell::EMPTY; header.names.len()];
        let rescales =
            conventions.durations_in_seconds && header.declared.contains(&Declared::Duration);
        (table.rows)(header, &mut |row, cells| {
            let rescaled = rescales.then(|| in_seconds(cells, &header.declared));
            let cells = rescaled.as_deref().unwrap_or(cells);
            if header.may_have_gaps && cells.iter().all(|cell| cell.is_empty()) {
                *(if batch.query.is_some() {
                    &mut left_out
                } else {
                    &mut waiting
                }) += 1;
                return Ok(());
            }
            for cells in
                std::iter::repeat_n(&empty[..], std::mem::take(&mut waiting)).chain([cells])
            {
                if batch.bytes >= bytes {
                    visit(batch.take()?)?;
                }
                batch.read(row, cells)?;
            }
            Ok(())
        })?;
        check_decimal_marks(header, batch.readers(), reading.decimal)?;
        let shown = batch.hindsight();
        if known.is_none()
            && batch
                .assumed
                .as_ref()
                .is_some_and(|assumed| *assumed != shown)
        {
            known = Some(shown);
        } else {
            return visit(batch.take_last(left_out + waiting, conventions)?);
        }
    }
}

/// To the microsecond, which undoes the rounding of the division into days.
fn in_seconds<'a>(cells: &[Cell<'a>], declared: &[Declared]) -> Vec<Cell<'a>> {
    const SECONDS_A_DAY: f64 = 86_400.0;
    let rescaled = |(&cell, declared): (&Cell<'a>, &Declared)| match (cell, declared) {
        (Cell::Real(days), Declared::Duration) => {
            Cell::Real((days * SECONDS_A_DAY * 1e6).round() / 1e6)
        }
        _ => cell,
    };
    cells.iter().zip(declared).map(rescaled).collect()
}

/// A matrix of exactly the model's columns needs no reading, unless the model has codes for them
/// or a cell is at fault. This keeps the cost of one row to microseconds.
fn as_they_are(origin: &Origin, columns: &[Column], conventions: &Conventions) -> Option<NewRows> {
    let Origin::Frame(table) = origin else {
        return None;
    };
    let cells = table.as_matrix()?;
    let is_plain = |Column { name, kind }: &Column| {
        *kind == Kind::Number
            && !conventions.ordered.contains_key(name)
            && !conventions.units.contains_key(name)
            && !conventions.missing.contains_key(name)
    };
    let fits = conventions.query.is_none()
        && table
            .columns
            .iter()
            .map(|(name, _)| name)
            .eq(columns.iter().map(|c| &c.name))
        && columns.iter().all(is_plain)
        && !cells.iter().any(|cell| cell.abs() > LARGEST);
    let shape = (cells.len() / columns.len().max(1), columns.len());
    fits.then(|| NewRows {
        path: table.name.as_str().into(),
        earlier: 0,
        frame: Frame {
            columns: columns.to_vec(),
            // Adding zero turns -0 into 0.
            cells: Array2::from_shape_fn(shape, |(row, column)| {
                cells[row * shape.1 + column] + 0.0
            }),
        },
        queries: None,
        others: Vec::new(),
        warnings: Vec::new(),
    })
}
