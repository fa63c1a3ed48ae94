//! The classical linear baselines. Each is a convex loss of the rows' scores plus gamma times the
//! sum of squared weights, so they share one solver and differ only in the loss.

mod axes;
mod baseline;
mod multinomial;
mod newton;
mod rank_svm;
mod ridge;
#[cfg(test)]
mod tests;
mod thresholds;

pub use baseline::Baseline;
pub use thresholds::PROPORTIONAL_ODDS;
