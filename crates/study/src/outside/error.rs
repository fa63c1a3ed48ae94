//! Why an outside method failed.

use std::fmt;
use std::time::Duration;

use super::process::Process;

#[derive(Clone, Debug, PartialEq)]
pub struct OutsideError {
    pub cause: String,
    pub remedy: Option<String>,
    /// The end of the method's error output.
    output: String,
}

impl OutsideError {
    pub fn new(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            remedy: None,
            output: String::new(),
        }
    }

    pub fn timeout(limit: Duration) -> Self {
        let seconds = limit.as_secs_f64();
        Self::new(format!("a fit timed out after {seconds} s")).remedy("raise `timeout`")
    }

    pub fn remedy(self, remedy: impl Into<String>) -> Self {
        Self {
            remedy: Some(remedy.into()),
            ..self
        }
    }

    pub fn with_output_of(self, process: &Process) -> Self {
        Self {
            output: process.last_errors(),
            ..self
        }
    }

    /// All but the remedy.
    pub fn details(&self) -> String {
        let mut text = self.cause.clone();
        if !self.output.is_empty() {
            text += "\n  its error output ends with:\n    ";
            text += &self.output.replace('\n', "\n    ");
        }
        text
    }
}

impl fmt::Display for OutsideError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.details())?;
        (self.remedy.iter()).try_for_each(|remedy| write!(f, "\n  help: {remedy}"))
    }
}
