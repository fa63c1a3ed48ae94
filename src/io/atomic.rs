//! Writing a file so that a reader sees the old content or the new, never a part.

use std::io::Write;
use std::path::Path;

use super::InputError;

/// Creates the folders on the way.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), InputError> {
    let write = || -> std::io::Result<()> {
        let folder = path
            .parent()
            .filter(|p| !p.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // `File::create_new` follows the umask, where a temporary file would be private.
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| {
        InputError::new(path, format!("cannot write the file: {error}"))
            .remedy("check that the folder is writable and the disk has room")
    })
}
