//! Tuning by inner folds.

mod criterion;
mod inner;
mod select;

pub(crate) use select::select;
pub use select::{FitContext, Selected, Tuning};
