//! `pom`: cumulative link models, link P(y <= j) = threshold j - x.w, and their inference.

mod brant;
mod cases;
mod cautions;
mod covariance;
mod design;
mod formula;
mod incomplete;
mod inference;
mod learner;
mod likelihood;
mod maximum_likelihood;
mod names;
mod predictor;
mod shrunk;
#[cfg(test)]
mod tests;

pub use design::{Coding, Design};
pub use formula::Product;
pub use predictor::Cumulative;
