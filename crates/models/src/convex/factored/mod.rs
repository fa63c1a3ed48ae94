//! The trace norm on wide data, through a factorisation that makes it smooth.

mod factors;
mod lbfgs;
mod spikes;
mod warm_start;

pub use factors::should_factorise;
pub use warm_start::Factored;
