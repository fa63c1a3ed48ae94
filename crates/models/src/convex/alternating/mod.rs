//! The published solver, which alternates between the weights and the features.

mod base_learner;
mod solve;

pub use solve::alternate;
