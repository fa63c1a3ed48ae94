//! Losses, penalties and the solvers that minimise their sum.
//!
//! For tasks t with weights w_t and intercepts b_t, the problem is to minimise
//!
//! ```text
//! sum over tasks t and their rows of loss(y, w_t . x + b_t)  +  gamma |W|^2
//! ```
//!
//! where the norm of W = [w_1 ... w_T] decides what the tasks share.

mod alternating;
mod factored;
mod kernels;
mod newton;
mod path;
mod problem;
#[cfg(test)]
mod tests;

pub use kernels::CHUNK_ROWS;
pub use newton::should_form_hessians;
pub use path::solve_path;
pub use problem::{
    Epsilon, Loss, Penalty, Solution, Solver, SolverOptions, TaskDerivatives, Tasks, evaluate,
};
