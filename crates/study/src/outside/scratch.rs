//! A folder for the user's rows, which nobody else can read and which cannot outlive the run.

use std::io;
use std::path::Path;

use tempfile::TempDir;

pub struct Scratch {
    folder: TempDir,
    #[cfg(unix)]
    _cleanup: super::process_group::Watchdog,
}

impl Scratch {
    /// A process of its own removes it however we end, even by `kill -9`. The second attempt is for
    /// a program that was still writing.
    #[cfg(unix)]
    pub fn new() -> io::Result<Self> {
        use std::os::unix::fs::PermissionsExt;

        const REMOVE: &str = r#"rm -rf -- "$0" || { sleep 1; rm -rf -- "$0"; }"#;
        let folder = (tempfile::Builder::new().prefix("rankbench-"))
            .permissions(std::fs::Permissions::from_mode(0o700))
            .tempdir()?;
        Ok(Self {
            _cleanup: super::process_group::Watchdog::start(REMOVE, folder.path().as_os_str())?,
            folder,
        })
    }

    /// Each user has a temporary folder of their own there.
    #[cfg(not(unix))]
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("rankbench-").tempdir()?;
        Ok(Self { folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
