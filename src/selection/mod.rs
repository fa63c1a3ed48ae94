//! Tuning by inner folds.

mod record;

pub use record::Record;
