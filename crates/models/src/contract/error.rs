//! Why a learner cannot be used, and why a fit failed.

use crate::neural::Diverged;

/// Settings or data that a learner does not support.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {remedy}")]
pub struct Unsupported {
    pub cause: String,
    pub remedy: String,
}

impl Unsupported {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            remedy: remedy.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FitError {
    #[error("there are no training rows")]
    NoRows,
    #[error(
        "'{target}' is missing in every training row; remove it from `targets`, or train on more \
         rows"
    )]
    NoValues { target: String },
    #[error("the fit overflowed; standardise the columns, or rescale the largest ones")]
    Overflow,
    #[error("every member of the stack failed, the first with: {0}")]
    NoMember(Box<FitError>),
    #[error("{0}")]
    Outside(String),
    #[error(transparent)]
    Diverged(#[from] Diverged),
    /// A mistake in the spec that only shows after fitting.
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
}
