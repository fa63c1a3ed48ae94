//! `pom`: cumulative link models, link P(y <= j) = threshold j - x.w, and their inference.

mod brant;
mod cautions;
mod clusters;
mod covariance;
mod design;
mod formula;
mod incomplete;
mod inference;
mod information;
mod learner;
mod likelihood;
mod maximum_likelihood;
mod model_matrix;
mod names;
mod penalised_coefficients;
mod predictor;
#[cfg(test)]
mod tests;

pub use design::{Coding, Design};
pub use formula::Product;
pub use predictor::Cumulative;
