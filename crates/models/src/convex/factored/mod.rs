//! The trace norm on wide data, through a factorisation that makes it smooth.

mod course;
mod factors;
mod lbfgs;
mod spikes;

pub use course::Factored;
pub use factors::suits_factors;
