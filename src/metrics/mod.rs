//! One table of metric definitions.

mod prediction;

pub use prediction::Prediction;
