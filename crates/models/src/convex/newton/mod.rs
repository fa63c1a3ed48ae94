//! Newton's method, with a splitting step for the joint penalties.

mod anderson;
mod cholesky;
mod hessian_free;
mod solve;
mod splitting;
mod start;
mod system;

pub use solve::Newton;
pub use start::starting_model;
pub use system::should_form_hessians;
