//! Output that is written piece by piece, and handed over only once it is whole.

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::SpooledTempFile;

use super::file::replaceable;
use super::staged::folder_of;
use crate::fault::InputError;

/// Past so many bytes it goes to a file without a name, which nothing can leave behind.
const IN_MEMORY: usize = 1 << 22;

pub struct Spool {
    folder: PathBuf,
    content: SpooledTempFile,
}

impl Spool {
    /// On the disk of `out` if it can be, since the temporary folder is often memory.
    pub fn for_output(out: Option<&Path>) -> Self {
        let file = out.and_then(|out| replaceable(out).ok()?);
        let beside = file
            .as_deref()
            .map(folder_of)
            .filter(|folder| folder.is_dir());
        let folder = beside.map_or_else(std::env::temp_dir, Path::to_owned);
        Self {
            content: SpooledTempFile::new_in(IN_MEMORY, &folder),
            folder,
        }
    }

    pub fn add(&mut self, bytes: &[u8]) -> Result<(), InputError> {
        self.content
            .write_all(bytes)
            .map_err(|error| self.failed(&error))
    }

    pub fn into_content(mut self) -> Result<impl Read, InputError> {
        self.content.rewind().map_err(|error| self.failed(&error))?;
        Ok(io::BufReader::with_capacity(1 << 18, self.content))
    }

    fn failed(&self, error: &io::Error) -> InputError {
        InputError::new(
            &self.folder,
            format!("cannot keep the output here until it is whole: {error}"),
        )
        .remedy("check that the folder is writable and has room, or choose another with --out")
    }
}
