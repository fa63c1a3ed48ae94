//! What a single cell or label spells: a number, an amount, a date, a step of a known scale.

pub(crate) mod amount;
pub(crate) mod bins;
mod cell;
pub(crate) mod codes;
pub mod date;
pub mod date_format;
pub mod number;
pub(crate) mod scales;
pub(crate) mod time_of_day;
pub(crate) mod token;

pub use cell::Cell;
