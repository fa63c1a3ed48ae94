//! Tuning: where a search looks, and how its candidates are scored.

mod criterion;
mod halton;
mod inner;

pub(crate) use criterion::Criterion;
pub use criterion::Tuning;
pub use halton::Halton;
pub(crate) use inner::{CandidateScore, InnerFolds};
