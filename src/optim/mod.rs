//! Losses, penalties and the solvers that minimise their sum.

mod elementary;
pub mod linalg;
mod problem;
mod simd;

pub use elementary::sigmoid_in_place;
pub use problem::{Epsilon, FitReport, Loss, Options, Penalty, Solution, Solver, Status, Step};
