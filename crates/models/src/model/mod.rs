//! The one way to fit a model, and the one way to predict with it.

mod calibrate;
#[cfg(test)]
mod decision_tests;
mod fit;
mod inference;
mod limits;
mod named;
mod record;
mod select;
mod summary;
#[cfg(test)]
mod tests;

pub use calibrate::Calibrate;
pub use fit::{fit, refit};
pub use named::{Model, NamedTarget, TypedLabels};
pub use record::Record;
#[cfg(test)]
pub(crate) use record::evaluate;
#[cfg(test)]
pub(crate) use select::select;
pub use select::{Choice, FitContext, Trained, tune};
pub use summary::{TargetSummary, TrainingSummary};
