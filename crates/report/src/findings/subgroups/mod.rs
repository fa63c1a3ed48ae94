//! How well each method serves each subgroup of a data set's `by` columns.

mod calibration;
mod figures;
mod sample;
mod worst;

pub use calibration::{Calibration, Event};
pub use figures::{Study, Subgroup};
pub use worst::Lag;
