//! Local and Slurm execution, the cache and progress events.

mod cache;
mod job;
mod ledger;
pub mod local;
mod outcome;
pub mod slurm;
mod train;
mod warnings;

pub use cache::Cache;
pub use job::Work;
pub use ledger::Ledger;
pub use outcome::Outcome;
pub use train::{train, training_rows};
pub use warnings::{failures, grid_edges, non_convergence, notes};

/// What a run has to tell while it goes on.
pub enum Event {
    /// This is now to be done.
    Started(Work),
    /// This much more is done.
    Advanced(Work),
    Note(String),
    Warning(String),
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);
