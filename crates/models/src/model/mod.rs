//! The one way to fit a model, and the one way to predict with it.

mod calibrate;
#[cfg(test)]
mod decision_tests;
mod fit;
mod inference;
mod limits;
mod named;
mod record;
#[cfg(test)]
mod tests;

pub use crate::selection::FitContext;
pub use calibrate::Calibrate;
pub use fit::{Trained, fit};
pub use named::{Model, NamedTarget, TypedLabels};
pub use record::{Record, evaluate};
