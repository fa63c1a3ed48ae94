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
mod conjugate;
mod elementary;
mod jacobi;
mod kernels;
pub mod linalg;
mod loss;
mod newton;
mod objective;
mod panel;
mod pass;
mod path;
mod penalty;
mod problem;
mod row_space;
mod simd;
pub mod splitting;
mod system;
mod tasks;

pub use elementary::sigmoid_in_place;
pub use path::solve_path;
pub use problem::{Epsilon, FitReport, Loss, Options, Penalty, Solution, Solver, Status, Step};
pub use tasks::Tasks;
