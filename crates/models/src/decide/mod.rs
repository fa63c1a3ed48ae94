//! From what a predictor believes to a rank.

mod belief;
mod decision;

pub use belief::{Belief, Request};
pub use decision::Decision;
