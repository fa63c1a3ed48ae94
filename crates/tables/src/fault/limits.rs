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

/// Makes room for `rows` rows in all, so that too little memory is an error and not an abort.
pub fn reserve(
    path: &Path,
    matrix: &mut Vec<f64>,
    rows: usize,
    width: usize,
) -> Result<(), InputError> {
    check_cells(path, rows, width)?;
    let cells = rows * width;
    if cells <= matrix.capacity() {
        return Ok(());
    }
    // Growing by an eighth wastes little, and the spare part leaves the readers room to work.
    const SPARE: usize = 1 << 23;
    let wanted = cells + cells / 8;
    let spare = if cells > SPARE / 8 { SPARE } else { 0 };
    matrix
        .try_reserve_exact(wanted + spare - matrix.len())
        .map_err(|_| {
            let cause = format!("there is not enough memory: {}", size(rows, width));
            InputError::new(path, cause).remedy(format!("allow more memory, or {SHRINK}"))
        })?;
    matrix.shrink_to(wanted);
    Ok(())
}

/// For new rows that must all be held at once, and need so many more `bytes`.
pub fn check_room_for_all(path: &Path, rows: usize, bytes: usize) -> Result<(), InputError> {
    let mut room = Vec::<u8>::new();
    let found = room.try_reserve_exact(bytes);
    // An allocation that nothing reads may be optimised away.
    std::hint::black_box(&room);
    found.map_err(|_| {
        InputError::new(path, format!("there is not enough memory to hold {rows} rows at once, as sorting or ranking them needs"))
            .remedy("allow more memory, or split the table; without --score and queries, `predict` takes any number of rows")
    })
}
