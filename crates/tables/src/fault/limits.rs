//! How large a data set may be. Each limit lies above real use and catches a mistaken spec.

use std::path::Path;

use super::error::InputError;

/// Distinct values in a task or split column.
pub const MAX_CATEGORIES: usize = 5_000;

/// Rows times features, with an indicator for each category: 16 GiB of numbers.
const MAX_CELLS: usize = 1 << 31;

const SHRINK: &str = "use fewer rows, or `drop` columns";

fn size(rows: usize, width: usize) -> String {
    let gibibytes = rows as f64 * width as f64 / f64::from(1 << 27);
    format!("{rows} rows by {width} features need {gibibytes:.2} GiB")
}

pub fn check_cells(path: &Path, rows: usize, width: usize) -> Result<(), InputError> {
    if rows.saturating_mul(width) <= MAX_CELLS {
        return Ok(());
    }
    let cause = format!(
        "{}, and the limit is {} GiB",
        size(rows, width),
        MAX_CELLS >> 27
    );
    Err(InputError::new(path, cause).remedy(SHRINK))
}

/// For a sparse format, in which a few bytes can stand for any number of columns.
pub fn check_width(path: &Path, rows: usize, width: usize) -> Result<(), InputError> {
    const MAX_COLUMNS: usize = 1_000_000;
    if width > MAX_COLUMNS {
        let cause = format!(
            "it has {width} features, and the limit is {MAX_COLUMNS}, since data is held dense"
        );
        return Err(InputError::new(path, cause).remedy("keep fewer features, numbered from 1"));
    }
    check_cells(path, rows, width)
}

pub fn out_of_memory(path: &Path, rows: usize, width: usize) -> InputError {
    let cause = format!("there is not enough memory: {}", size(rows, width));
    InputError::new(path, cause).remedy(format!("allow more memory, or {SHRINK}"))
}

fn has_room(bytes: usize) -> bool {
    let mut room = Vec::<u8>::new();
    let found = room.try_reserve_exact(bytes);
    // An allocation that nothing reads may be optimised away.
    std::hint::black_box(&room);
    found.is_ok()
}

/// For a table that is about to be made, so that too little memory is an error and not an abort.
pub fn check_memory(path: &Path, rows: usize, width: usize) -> Result<(), InputError> {
    check_cells(path, rows, width)?;
    match has_room(8 * rows * width) {
        true => check_spare_memory(path, rows, width),
        false => Err(out_of_memory(path, rows, width)),
    }
}

/// Beside a large table, the readers need room to work.
pub fn check_spare_memory(path: &Path, rows: usize, width: usize) -> Result<(), InputError> {
    const SPARE_BYTES: usize = 1 << 26;
    match rows * width < SPARE_BYTES / 64 || has_room(SPARE_BYTES) {
        true => Ok(()),
        false => Err(out_of_memory(path, rows, width)),
    }
}

/// For new rows that must all be held at once, and need so many more `bytes`.
pub fn check_room_for_all(path: &Path, rows: usize, bytes: usize) -> Result<(), InputError> {
    has_room(bytes).then_some(()).ok_or_else(|| {
        InputError::new(path, format!("there is not enough memory to hold {rows} rows at once, as sorting or ranking them needs"))
            .remedy("allow more memory, or split the table; without --score, queries and users, `predict` takes any number of rows")
    })
}
