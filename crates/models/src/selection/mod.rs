//! Tuning by inner folds.

mod criterion;
mod inner;

pub(crate) use criterion::Criterion;
pub use criterion::Tuning;
pub(crate) use inner::{CandidateScore, InnerFolds};
