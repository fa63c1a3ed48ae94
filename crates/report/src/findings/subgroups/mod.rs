//! How well each method serves each subgroup of a data set's `by` columns, and new and known users.

mod calibration;
mod disparities;
mod rows;
mod scores;

pub use calibration::{Event, EventCalibration};
pub use disparities::Disparity;
pub use scores::{Subgroup, SubgroupAnalysis, SubgroupScore};
