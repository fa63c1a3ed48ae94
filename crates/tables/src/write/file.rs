//! Writing one file.

use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::staged::{Flush, Staged, folder_of};
use crate::fault::InputError;

/// A path within a folder, and the content.
pub type File = (String, Vec<u8>);

const PREFIX: &str = ".tmp";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Writes one of the cache's files, whose readers put up with its loss.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), InputError> {
    (Staged::write(path, bytes, PREFIX, Flush::Later).and_then(Staged::move_in))
        .map_err(|error| unwritable(path, &error))
}

/// Writes to where `--out` points: through links, and into a pipe or a device.
pub fn write_output(path: &Path, bytes: &[u8]) -> Result<(), InputError> {
    copy_to_output(path, bytes)
}

/// The same for content that memory need not hold.
pub fn copy_to_output(path: &Path, mut content: impl Read) -> Result<(), InputError> {
    let mut write = || match replaceable(path)? {
        Some(file) => Staged::write(&file, &mut content, PREFIX, Flush::Now)?.move_in(),
        None => io::copy(
            &mut content,
            &mut OpenOptions::new().append(true).open(path)?,
        )
        .map(drop),
    };
    match write() {
        // The reader has all that it wants, as `head` does.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.map_err(|error| unwritable(path, &error)),
    }
}

/// Whether [`write_output`] would replace a file.
pub fn would_replace(path: &Path) -> bool {
    matches!(replaceable(path), Ok(Some(file)) if file.exists())
}

/// Whether [`write_output`] would write into a pipe or a device, and so may have to wait.
pub fn is_stream(path: &Path) -> bool {
    matches!(replaceable(path), Ok(None))
}

/// Refuses an output that would replace one of `inputs`, by whatever path.
pub fn spare_inputs(output: &Path, inputs: &[PathBuf]) -> Result<(), InputError> {
    if is_among(output, inputs) {
        let error = InputError::new(output, "the output would replace this input");
        return Err(error.remedy("choose another place with --out"));
    }
    Ok(())
}

/// Whether `path` is another name for standard output, which then has no room for anything else.
pub fn is_standard_output(path: &Path) -> bool {
    let [path, output] = [path, Path::new("/dev/stdout")].map(identity);
    path.is_some() && path == output
}

pub(super) fn is_among(file: &Path, others: &[PathBuf]) -> bool {
    let is_other = |file| others.iter().flat_map(fs::canonicalize).any(|o| o == file);
    file.is_file() && fs::canonicalize(file).is_ok_and(is_other)
}

#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|file| (file.dev(), file.ino()))
}

#[cfg(not(unix))]
fn identity(_: &Path) -> Option<(u64, u64)> {
    None
}

/// The place that `path` leads to, whether a file is there or not. `None` for what can only be
/// written into: a pipe, a device, or an open descriptor, as in `--out /dev/stdout >> log`.
pub(super) fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return Ok(None);
    }
    let holds_descriptors =
        |folder: PathBuf| folder.starts_with("/proc") || folder == Path::new("/dev/fd");
    let mut path = path.to_owned();
    for _ in 0..=MOST_LINKS {
        if fs::canonicalize(folder_of(&path)).is_ok_and(holds_descriptors) {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(next) => path = folder_of(&path).join(next),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("its links lead in a circle"))
}

fn unwritable(path: &Path, error: &io::Error) -> InputError {
    InputError::new(path, format!("cannot write the file: {error}"))
        .remedy("check that this names a file in a writable folder, and that the disk has room")
}
