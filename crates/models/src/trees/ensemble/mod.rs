//! Many trees: boosted or averaged, and what they predict.

mod boosting;
mod channels;
mod fitted;
mod forest;
mod growing;
mod shortlist;
mod steps;

pub use boosting::{Boosting, Course, Cuts};
pub use fitted::Ensemble;
pub use forest::Forest;
pub use growing::Problem;
