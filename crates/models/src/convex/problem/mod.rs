//! The tasks, losses and penalties that make an objective.

mod derivatives;
mod loss;
mod objective;
mod options;
mod pass;
mod penalty;
mod row_space;
mod tasks;

pub use derivatives::{Curvature, TaskDerivatives};
pub use objective::MultitaskObjective;
pub use options::{Epsilon, Loss, Penalty, Solution, Solver, SolverOptions};
#[cfg(test)]
pub(crate) use pass::stripes;
pub use pass::{WORK_FOR_THREADS, evaluate, hessian_products};
pub use penalty::Norm;
pub use row_space::RowSpace;
pub use tasks::Tasks;
