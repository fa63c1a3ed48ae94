//! The progress events of a run.

use super::job::Workload;

pub enum RunEvent {
    /// This is now to be done.
    Started(Workload),
    /// This much more is done.
    Advanced(Workload),
    /// The seconds that are left, once they can be estimated.
    Left(Option<f64>),
    Note(String),
    Warning(String),
}

pub type Observer<'a> = &'a (dyn Fn(RunEvent) + Sync);
