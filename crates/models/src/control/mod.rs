//! Cancellation, time limits, progress, processor time, and how a fit ended.

pub mod cancel;
mod progress;
mod report;
mod stopwatch;

pub use progress::Progress;
pub use report::{FitReport, Status, Step};
pub use stopwatch::{Lap, Stopwatch};
