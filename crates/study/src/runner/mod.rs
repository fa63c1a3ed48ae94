//! Local and Slurm execution, the cache and progress events.

mod cache;
mod evaluate;
mod event;
mod job;
pub mod local;
mod outcome;
mod processor;
pub mod slurm;
mod state;
mod time_left;
mod train;
mod warnings;

pub use cache::Cache;
pub use event::{Observer, RunEvent};
pub use job::Workload;
pub use outcome::{EvaluationResult, Seconds};
pub use processor::processor;
pub use state::RunState;
pub use train::{train, training_rows};
pub use warnings::{failures, grid_edges, non_convergence, notes, range_ends};
