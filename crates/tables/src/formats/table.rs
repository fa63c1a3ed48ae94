//! What every reader gives.

use super::cell::Cell;
use super::header::Header;
use crate::fault::InputError;

/// Takes a row's number, for messages, and a cell for each name in the header.
pub type Visit<'a> = dyn FnMut(usize, &[Cell<'_>]) -> Result<(), InputError> + 'a;

/// Hands over the rows one by one, so that no format holds more of its file than it must.
pub type Rows = Box<dyn FnOnce(&Header, &mut Visit<'_>) -> Result<(), InputError>>;

pub struct Table {
    pub header: Header,
    pub rows: Rows,
}

/// The name of a column in a table without a header.
pub fn unnamed(column: usize) -> String {
    format!("c{}", column + 1)
}
