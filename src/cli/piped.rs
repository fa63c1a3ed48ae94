//! A table that comes on standard input or through a named pipe.
//!
//! The readers go through a table more than once, so it is kept in a file meanwhile. The system
//! deletes that file when the process ends, in whatever way.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;

pub struct TableFile {
    /// Where to read it.
    pub path: PathBuf,
    /// The copy of a pipe's rows, and what messages call the pipe.
    copy: Option<(File, String)>,
}

impl TableFile {
    pub fn new(given: &Path) -> anyhow::Result<Self> {
        if given == Path::new("-") {
            Self::copy_of(io::stdin().lock(), "standard input".to_owned())
        } else if is_pipe(given) {
            let name = given.display().to_string();
            Self::copy_of(
                File::open(given).with_context(|| format!("cannot read {name}"))?,
                name,
            )
        } else {
            Ok(Self {
                path: given.to_owned(),
                copy: None,
            })
        }
    }

    fn copy_of(mut pipe: impl Read, name: String) -> anyhow::Result<Self> {
        let (mut file, path) = short_lived_file().context("cannot make a temporary file")?;
        io::copy(&mut pipe, &mut file)
            .with_context(|| format!("cannot keep the rows of {name} in the temporary folder"))?;
        Ok(Self {
            path,
            copy: Some((file, name)),
        })
    }

    /// With the name that the user knows the table by.
    pub fn as_given(&self, message: &dyn ToString) -> String {
        match &self.copy {
            Some((_, name)) => {
                (message.to_string()).replace(&self.path.display().to_string(), name)
            }
            None => message.to_string(),
        }
    }
}

#[cfg(unix)]
fn is_pipe(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    path.metadata().is_ok_and(|file| file.file_type().is_fifo())
}

#[cfg(windows)]
fn is_pipe(path: &Path) -> bool {
    path.to_string_lossy().starts_with(r"\\.\pipe\")
}

/// It has no name in any folder.
#[cfg(unix)]
fn short_lived_file() -> io::Result<(File, PathBuf)> {
    use std::os::fd::AsRawFd;
    let file = tempfile::tempfile()?;
    let path = format!("/dev/fd/{}", file.as_raw_fd());
    Ok((file, path.into()))
}

#[cfg(windows)]
fn short_lived_file() -> io::Result<(File, PathBuf)> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let mut options = File::options();
    (options.write(true).create_new(true)).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    let named = (tempfile::Builder::new().disable_cleanup(true)).make(|path| options.open(path))?;
    let (file, path) = named.into_parts();
    Ok((file, path.to_path_buf()))
}
