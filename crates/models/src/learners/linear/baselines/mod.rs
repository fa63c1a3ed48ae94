//! The classical linear baselines. Each is a convex loss of the rows' scores plus gamma times the
//! sum of squared weights, so they share one solver and differ only in the loss.

mod all_threshold;
mod baseline;
mod multinomial;
mod penalised_loss;
mod principal_axes;
mod proportional_odds;
mod rank_svm;
mod ridge;
#[cfg(test)]
mod tests;

pub use baseline::Baseline;
pub use proportional_odds::PROPORTIONAL_ODDS;
