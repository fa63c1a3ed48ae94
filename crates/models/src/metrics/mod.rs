//! One table of metric definitions.

mod calibration;
mod constant;
mod errors;
mod gain;
mod metric;
mod ordering;
mod prediction;
mod probabilistic;
mod queries;
mod ranges;
mod sample;
mod subspace;
mod table;
#[cfg(test)]
mod tests;

pub use calibration::{Calibration, Calibrations};
pub use gain::{QueryCounts, RelevanceKind, first_negative_gain, score_by_given_gains};
pub use metric::Metric;
pub use prediction::Prediction;
pub use table::{ALL, DEFAULT_FOR_QUERIES, defaults, find, loss_for, of_saved_model};
