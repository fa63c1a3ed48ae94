//! Saved models as methods. They predict the test rows as they are, and are never fitted.

mod learner;
mod rows;

pub use learner::{file, is_within};
pub use rows::{CAVEAT, SavedModels};
