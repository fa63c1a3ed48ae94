//! Replaces the files of a folder all together, and touches no others.
//!
//! A record in the folder says which files are ours. Every new file is first written aside, so a
//! full disk changes nothing. The moves that follow cannot be made one step. So while they last, an
//! interim record stands, which claims the old files and the new: after a kill or a failed move,
//! readers can tell that the folder is unfinished, and the next writer may replace all of it.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::file::{File, is_among};
use super::staged::{Flush, Staged, folder_of};
use crate::fault::InputError;

const STAGING_PREFIX: &str = ".rankbench-staging-";

/// A folder that no other rankbench writes to for as long as this lives.
pub struct Folder<'a> {
    path: &'a Path,
    /// `None` where a folder cannot be locked, as on NFS.
    lock: Option<fs::File>,
}

/// The file that says what is ours.
pub struct Record {
    pub name: &'static str,
    pub interim: Vec<u8>,
    pub last: Vec<u8>,
}

impl<'a> Folder<'a> {
    /// Makes the folder if need be.
    pub fn lock(path: &'a Path) -> Result<Self, InputError> {
        fs::create_dir_all(path).map_err(|error| unwritable(path, &error))?;
        let lock = fs::File::open(path).and_then(|folder| folder.lock().map(|()| folder));
        let lock = lock.ok();
        Ok(Self { path, lock })
    }

    pub fn check_writable(&self, name: &str) -> Result<(), InputError> {
        self.stage(name, &[]).map(drop)
    }

    /// Refuses if writing `name` would replace one of `inputs`, or anything that is not `ours`.
    pub fn check_free(&self, name: &str, ours: bool, inputs: &[PathBuf]) -> Result<(), InputError> {
        let path = self.path.join(name);
        let cause = match fs::symlink_metadata(&path) {
            Err(_) => return Ok(()),
            Ok(_) if is_among(&path, inputs) => "a result would replace this input",
            Ok(found) if found.is_file() && ours => return Ok(()),
            Ok(found) if found.is_dir() => "this is a folder, and a result needs its name",
            Ok(found) if found.is_symlink() => "a result would replace this link",
            Ok(_) => "a result would replace this file, which rankbench has no record of writing",
        };
        Err(InputError::new(path, cause)
            .remedy("move it away, or choose another folder with --out"))
    }

    /// Writes `files` and removes the rest of `ours`, whose names it returns.
    pub fn replace(
        &self,
        files: &[File],
        record: &Record,
        ours: &BTreeSet<String>,
        inputs: &[PathBuf],
    ) -> Result<Vec<String>, InputError> {
        let mut stale = ours.clone();
        self.check_free(record.name, true, inputs)?;
        for (name, _) in files {
            self.check_free(name, stale.remove(name), inputs)?;
        }
        stale.retain(|name| {
            is_inside(name)
                && name != record.name
                && self.path.join(name).exists()
                && self.check_free(name, true, inputs).is_ok()
        });
        self.remove_abandoned_staging(files);
        let interim = self.stage(record.name, &record.interim)?;
        let mut staged = (files.iter().map(|(name, bytes)| self.stage(name, bytes)))
            .collect::<Result<Vec<_>, _>>()?;
        staged.push(self.stage(record.name, &record.last)?);
        (interim.move_in()).map_err(|error| unwritable(self.path, &error))?;
        self.move_in(staged, &stale).map_err(|error| {
            let cause = format!("cannot move the results in, so the folder is unfinished: {error}");
            InputError::new(self.path, cause)
                .remedy("check its files' permissions, then run the same command again")
        })?;
        Ok(Vec::from_iter(stale))
    }

    fn stage(&self, name: &str, bytes: &[u8]) -> Result<Staged, InputError> {
        Staged::write(&self.path.join(name), bytes, STAGING_PREFIX, Flush::Now)
            .map_err(|error| unwritable(self.path, &error))
    }

    fn move_in(&self, staged: Vec<Staged>, stale: &BTreeSet<String>) -> io::Result<()> {
        // Should the power fail, the interim record has reached the disk before any other change.
        let _ = self.lock.as_ref().map(fs::File::sync_all);
        for name in stale {
            fs::remove_file(self.path.join(name))?;
        }
        staged.into_iter().try_for_each(Staged::move_in)
    }

    /// Left by a writer that was killed. Without the lock, its writer may still be at work.
    fn remove_abandoned_staging(&self, files: &[File]) {
        if self.lock.is_none() {
            return;
        }
        let names = files.iter().map(|(name, _)| folder_of(Path::new(name)));
        let folders: BTreeSet<&Path> = names.collect();
        let listings = folders.iter().flat_map(|f| fs::read_dir(self.path.join(f)));
        for entry in listings.flatten().flatten() {
            if (entry.file_name().as_encoded_bytes()).starts_with(STAGING_PREFIX.as_bytes()) {
                let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            }
        }
    }
}

/// A record may have been edited, and must not reach out of its folder.
pub fn is_inside(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    parts.all(|part| matches!(part, Component::Normal(_)))
}

fn unwritable(folder: &Path, error: &io::Error) -> InputError {
    InputError::new(folder, format!("cannot write the results: {error}")).remedy(
        "check that this is a writable folder and that the disk has room, then run the same \
         command again; earlier results are untouched",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_move_leaves_the_interim_record() {
        let scratch = tempfile::tempdir().unwrap();
        let record = Record {
            name: "record",
            interim: b"interim".into(),
            last: b"last".into(),
        };
        // Staging the second makes a folder, onto which the first cannot then be moved.
        let files = ["scores", "clash", "clash/inner"].map(|name| (name.to_owned(), Vec::new()));
        let folder = Folder::lock(scratch.path()).unwrap();
        let error = (folder.replace(&files, &record, &BTreeSet::new(), &[])).unwrap_err();
        assert!(error.cause.contains("unfinished"), "{error}");
        assert!(scratch.path().join("scores").exists());
        assert_eq!(fs::read(scratch.path().join("record")).unwrap(), b"interim");
    }
}
