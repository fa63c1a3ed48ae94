//! The trace norm on wide data, through a factorisation that makes it smooth.

mod factors;
mod lbfgs;

pub use factors::{minimise, suits_factors};
