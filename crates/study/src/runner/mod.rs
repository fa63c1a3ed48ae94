//! Local and Slurm execution, the cache and progress events.

mod cache;
mod event;
mod forecast;
mod job;
mod ledger;
pub mod local;
mod outcome;
pub mod slurm;
mod train;
mod warnings;

pub use cache::Cache;
pub use event::{Event, Observer};
pub use job::Work;
pub use ledger::Ledger;
pub use outcome::Outcome;
pub use train::{train, training_rows};
pub use warnings::{failures, grid_edges, non_convergence, notes};
