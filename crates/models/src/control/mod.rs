//! Cancellation, time limits, progress, and how a fit ended.

pub mod cancel;
mod progress;
mod report;

pub use progress::Progress;
pub use report::{FitReport, Status, Step};
