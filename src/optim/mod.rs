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
mod anderson;
mod base_learner;
mod cholesky;
pub(crate) mod chunk;
mod conjugate;
pub(crate) mod derivatives;
mod elementary;
mod jacobi;
pub(crate) mod kernels;
pub mod linalg;
mod loss;
mod margins;
mod newton;
mod objective;
mod packing;
pub(crate) mod panel;
pub(crate) mod pass;
mod path;
mod penalty;
mod problem;
mod rotations;
mod row_space;
pub(crate) mod simd;
mod splitting;
mod start;
mod system;
mod tasks;
#[cfg(test)]
mod tests;

pub use elementary::{sigmoid_in_place, softmax};
pub use margins::margins;
pub use path::solve_path;
pub use problem::{Epsilon, FitReport, Loss, Options, Penalty, Solution, Solver, Status, Step};
pub use system::suits_hessians;
pub use tasks::Tasks;
