//! What a model relies on, as numbers.

mod importance;

pub use importance::{Importance, importance};
