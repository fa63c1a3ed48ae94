//! Local and Slurm execution, the cache and progress events.

mod cache;
mod job;
mod ledger;
pub mod local;
mod outcome;
pub mod slurm;
mod warnings;

pub use cache::Cache;
pub use ledger::Ledger;
pub use outcome::Outcome;
pub use warnings::{failures, non_convergence, notes};

/// What a run has to tell while it goes on.
pub enum Event {
    /// This many jobs are now to be done.
    Started {
        jobs: usize,
    },
    /// This many more are done.
    Advanced {
        jobs: usize,
    },
    Note(String),
    Warning(String),
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);
