//! Local and Slurm execution, the cache and progress events.

mod outcome;

pub use outcome::Outcome;
