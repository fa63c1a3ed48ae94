//! Cancellation, time limits, progress, and how a fit ended.

pub mod cancel;
mod ending;
mod stage;

pub use ending::{FitReport, Status, Step};
pub use stage::Stage;
