//! From a predictor's raw output to a rank.

mod cheapest;
mod decision;
mod raw_prediction;
#[cfg(test)]
mod tests;

pub use cheapest::choose_cheapest;
pub use decision::Decision;
pub use raw_prediction::{DecideOptions, RawPrediction};
