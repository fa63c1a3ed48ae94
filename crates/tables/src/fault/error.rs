//! The error that a user can mend.

use std::fmt;
use std::path::{Path, PathBuf};

/// Names the file, the place in it, the cause and the remedy.
#[derive(Debug, Clone, thiserror::Error)]
pub struct InputError {
    pub file: PathBuf,
    /// Such as "line 7, column 'age'".
    pub place: Option<String>,
    pub cause: String,
    pub remedy: Option<String>,
}

impl InputError {
    pub fn new(file: impl AsRef<Path>, cause: impl Into<String>) -> Self {
        Self {
            file: file.as_ref().to_owned(),
            place: None,
            cause: cause.into(),
            remedy: None,
        }
    }

    pub fn at(self, place: impl Into<String>) -> Self {
        Self {
            place: Some(place.into()),
            ..self
        }
    }

    pub fn remedy(self, remedy: impl Into<String>) -> Self {
        Self {
            remedy: Some(remedy.into()),
            ..self
        }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some(place) = &self.place {
            write!(f, ", {place}")?;
        }
        write!(f, ": {}", self.cause)?;
        if let Some(remedy) = &self.remedy {
            write!(f, "\n  help: {remedy}")?;
        }
        Ok(())
    }
}
