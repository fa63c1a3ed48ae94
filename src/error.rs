//! The library's error.

use rankbench_models::contract::{FitError, Unsupported};

/// Why a model could not be fitted, read, written or applied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is out of range, or the data or the file cannot be used.
    #[error("{0}")]
    Input(String),
    /// The solver failed.
    #[error("{0}")]
    Fit(String),
    /// From linfa, such as its cross-validation.
    #[error(transparent)]
    Linfa(#[from] linfa::Error),
}

impl Error {
    pub(crate) fn of_fit(error: FitError) -> Self {
        match error {
            FitError::Unsupported(fault) => fault.into(),
            other => Self::Fit(other.to_string()),
        }
    }
}

#[doc(hidden)]
impl From<Unsupported> for Error {
    fn from(Unsupported { cause, remedy }: Unsupported) -> Self {
        Self::Input(format!("{cause}\n  help: {remedy}"))
    }
}

#[cfg(feature = "cli")]
#[doc(hidden)]
impl From<rankbench_tables::fault::InputError> for Error {
    fn from(error: rankbench_tables::fault::InputError) -> Self {
        // The lines of a spec that we wrote ourselves would only mislead.
        match (
            error.file.as_os_str() == crate::experiment::UNSAVED,
            &error.remedy,
        ) {
            (true, Some(remedy)) => Unsupported::new(error.cause, remedy).into(),
            (true, None) => Self::Input(error.cause),
            (false, _) => Self::Input(error.to_string()),
        }
    }
}
