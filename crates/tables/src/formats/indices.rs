//! Whether two LIBSVM files count their features alike: some programs start at 0, and some at 1.

use std::path::Path;

use crate::fault::InputError;

/// What shows whether a file counts from 0 or from 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Indices {
    pub rows: usize,
    pub rows_with_zero: usize,
    pub last: usize,
}

impl Indices {
    /// As a model's conventions hold them.
    pub fn kept(self) -> [usize; 3] {
        [self.rows, self.rows_with_zero, self.last]
    }

    pub fn from_kept([rows, rows_with_zero, last]: [usize; 3]) -> Self {
        Self {
            rows,
            rows_with_zero,
            last,
        }
    }
}

/// Refuses the file at `path` if only it or the training file has the index 0, and not by accident.
pub fn check(
    file: Option<Indices>,
    training: Option<Indices>,
    path: &Path,
) -> Result<(), InputError> {
    let (Some(file), Some(training)) = (file, training) else {
        return Ok(());
    };
    let (from_zero, from_one, own, other) = match (file.rows_with_zero, training.rows_with_zero) {
        (1.., 0) => (file, training, 0, 1),
        (0, 1..) => (training, file, 1, 0),
        _ => return Ok(()),
    };
    // Rows come in runs, so none is taken to be more than half likely to have it.
    let share = (from_zero.rows_with_zero as f64 / from_zero.rows as f64).min(0.5);
    let chance = (1.0 - share).powf(from_one.rows as f64);
    let is_shifted = from_one.last.checked_sub(from_zero.last) == Some(1);
    if chance > 1e-9 && !is_shifted {
        return Ok(());
    }
    let cause = format!(
        "its indices seem to count from {own}, and those of the training data from {other}, so every feature would be read as its neighbour"
    );
    Err(InputError::new(path, cause).remedy(
            "write both files with the same first index; if they have it, give a row of the file without an index 0 the entry `0:0`",
        ))
}
