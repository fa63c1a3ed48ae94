//! The one way to fit a model, and the one way to predict with it.

mod fit;
mod inference;
mod named;
mod record;
#[cfg(test)]
mod tests;

pub use crate::selection::Lesson;
pub use fit::{Trained, fit};
pub use inference::{Coefficient, coefficients};
pub use named::{Model, NamedTarget, TypedLabels};
pub use record::{Record, evaluate};
