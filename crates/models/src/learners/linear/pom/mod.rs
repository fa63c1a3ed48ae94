//! `pom`: cumulative link models, link P(y <= j) = threshold j - x.w, and their inference.

mod brant;
mod cautions;
mod clusters;
mod contrasts;
mod covariance;
mod design;
mod features;
mod formula;
mod incomplete;
mod inference;
mod information;
mod joint_tests;
mod learner;
mod likelihood;
mod margins;
mod maximum_likelihood;
mod model_matrix;
mod names;
mod penalised_coefficients;
mod predictor;
mod random_intercept;
mod spline;
#[cfg(test)]
mod tests;
mod variables;

pub use design::{Coding, Design};
pub use formula::Product;
pub use predictor::Cumulative;
pub use spline::Spline;
