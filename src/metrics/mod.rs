//! One table of metric definitions.

mod errors;
mod metric;
mod ordering;
mod prediction;
mod probabilistic;
mod subspace;
mod table;
#[cfg(test)]
mod tests;

pub use metric::Metric;
pub use prediction::Prediction;
pub use table::{ALL, defaults, find, loss_for};
