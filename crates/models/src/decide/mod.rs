//! From what a predictor believes to a rank.

mod belief;
mod cheapest;
mod decision;
#[cfg(test)]
mod tests;

pub use belief::{Belief, Request};
pub use cheapest::choose_cheapest;
pub use decision::Decision;
