//! Tuning by inner folds.

mod criterion;
mod evaluate;
mod inner;
mod record;
#[cfg(test)]
mod tests;

pub use evaluate::{Selected, Tuning, evaluate, select};
pub use record::Record;
