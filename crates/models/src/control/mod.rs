//! Cancellation, and how a fit ended.

pub mod cancel;
mod ending;

pub use ending::{FitReport, Status, Step};
