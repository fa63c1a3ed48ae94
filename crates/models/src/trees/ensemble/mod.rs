//! Many trees: boosted or averaged, and what they predict.

mod boosting;
mod builder;
mod channels;
mod fitted;
mod forest;
mod shortlist;
mod steps;
mod walks;

pub use boosting::{Boosting, CutStrategy, EarlyStopping};
pub use builder::Problem;
pub use fitted::Ensemble;
pub use forest::Forest;
