//! The outcome of a diff.

use super::rows::Change;

#[derive(Default)]
pub struct Changes {
    /// Only the files that differ.
    pub(super) files: Vec<FileChanges>,
    /// What may explain a difference but is none itself.
    pub(super) notes: Vec<String>,
    /// How many rows both sides have.
    pub(super) compared: usize,
}

pub struct FileChanges {
    pub(super) name: String,
    /// What is the matter with the file as a whole.
    pub(super) faults: Vec<String>,
    /// The names of the columns that identify a row.
    pub(super) keys: &'static [&'static str],
    pub(super) changes: Vec<Change>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }
}
