//! What a run tells while it goes on.

use super::job::Work;

pub enum Event {
    /// This is now to be done.
    Started(Work),
    /// This much more is done.
    Advanced(Work),
    Note(String),
    Warning(String),
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);
