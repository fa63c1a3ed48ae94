//! The cells of one column, gathered from the batches before anything is decided about them.

mod decimal;
mod missing;
mod raw;
mod spellings;

pub use decimal::check_decimal_marks;
pub(crate) use decimal::decimal_mark;
pub use raw::{RawColumn, ReadAs};
pub(crate) use raw::{drop_line, too_large};
pub(crate) use spellings::{Lookup, Spelling, Spellings};
