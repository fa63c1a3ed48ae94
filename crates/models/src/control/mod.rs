//! Cancellation, time limits, progress, and how a fit ended.

pub mod cancel;
mod ending;
mod progress;

pub use ending::{FitReport, Status, Step};
pub use progress::Progress;
