//! From columns to the row-major matrix of a frame.

use std::path::Path;

use ndarray::Array2;

use crate::fault::{InputError, limits};

/// So many rows are written at a time, which keeps them in the processor's cache.
const BLOCK_ROWS: usize = 256;
/// The columns give back their memory after so many cells have been copied.
const STEP_CELLS: usize = 1 << 20;

/// The columns shrink as the matrix grows, so that the table is never held twice.
pub fn from_columns(
    path: &Path,
    mut columns: Vec<Vec<f64>>,
    rows: usize,
) -> Result<Array2<f64>, InputError> {
    let (width, mut cells) = (columns.len(), Vec::new());
    // A vector can only shrink at its end.
    columns.iter_mut().for_each(|column| column.reverse());
    let step = (STEP_CELLS / width.max(1)).max(rows / 16).max(1);
    for start in (0..rows).step_by(step) {
        let end = rows.min(start + step);
        let more = (end - start) * width;
        (cells.try_reserve_exact(more)).map_err(|_| limits::out_of_memory(path, rows, width))?;
        for first in (start..end).step_by(BLOCK_ROWS) {
            let block = BLOCK_ROWS.min(end - first);
            cells.resize((first + block) * width, 0.0);
            for (index, column) in columns.iter_mut().enumerate() {
                let values = column.drain(column.len() - block..).rev();
                let own = cells[first * width + index..].iter_mut().step_by(width);
                own.zip(values).for_each(|(cell, value)| *cell = value);
            }
        }
        columns.iter_mut().for_each(Vec::shrink_to_fit);
    }
    Ok(Array2::from_shape_vec((rows, width), cells).expect("every row is whole"))
}
