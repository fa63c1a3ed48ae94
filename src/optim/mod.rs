//! Losses, penalties and the solvers that minimise their sum.

mod problem;

pub use problem::{Epsilon, FitReport, Loss, Options, Penalty, Solution, Solver, Status, Step};
