//! What a run tells while it goes on.

use super::job::Work;

pub enum Event {
    /// This is now to be done.
    Started(Work),
    /// This much more is done.
    Advanced(Work),
    /// The seconds that are left, if that can be told yet.
    Left(Option<f64>),
    Note(String),
    Warning(String),
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);
