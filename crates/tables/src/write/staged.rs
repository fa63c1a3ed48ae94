//! A file that is complete beside its place, and one rename away from it.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// It removes itself unless it is moved in.
pub struct Staged {
    aside: tempfile::TempPath,
    target: PathBuf,
}

/// Whether to wait for the disk. A network file system reports that it is full only then.
#[derive(Clone, Copy, PartialEq)]
pub enum Flush {
    Now,
    Later,
}

impl Staged {
    /// Makes the folders on the way. The file takes the permissions of the one that it replaces.
    pub fn write(
        target: &Path,
        mut content: impl Read,
        prefix: &str,
        flush: Flush,
    ) -> io::Result<Self> {
        let folder = folder_of(target);
        fs::create_dir_all(folder)?;
        // `File::create_new` follows the umask, where a temporary file would be private.
        let (mut file, aside) = (tempfile::Builder::new().prefix(prefix))
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        if let Ok(old) = fs::metadata(target) {
            inherit(&file, &old);
        }
        io::copy(&mut content, &mut file)?;
        if flush == Flush::Now {
            file.sync_data()?;
        }
        let target = target.to_owned();
        Ok(Self { aside, target })
    }

    pub fn move_in(self) -> io::Result<()> {
        Ok(self.aside.persist(self.target)?)
    }
}

pub fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|p| !p.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// As far as is allowed: only root may give a file away, and FAT has no permissions.
fn inherit(file: &File, old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, None, Some(old.gid()));
        let _ = fchown(file, Some(old.uid()), None);
    }
    let _ = file.set_permissions(old.permissions());
}
