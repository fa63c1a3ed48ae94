//! What decides an outside method's predictions beside its keys: files, and versions of packages.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::error::OutsideError;

/// Part of the cache key and of the manifest, so it holds no path of this machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Provenance {
    pub versions: BTreeMap<String, String>,
    /// The BLAKE3 hash of each file.
    pub files: BTreeMap<String, String>,
}

/// A file as it was when the run began.
#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: String,
    pub path: PathBuf,
    pub hash: String,
}

impl SourceFile {
    pub fn read(name: String, path: PathBuf) -> Result<Self, OutsideError> {
        match hash(&path) {
            Ok(hash) => Ok(Self { name, path, hash }),
            Err(error) => Err(OutsideError::new(format!("cannot read {name}: {error}"))
                .remedy("check the file's permissions")),
        }
    }

    /// The predictions of edited code must not be cached as those of the old.
    pub fn check_unchanged(&self) -> Result<(), OutsideError> {
        if hash(&self.path).is_ok_and(|hash| hash == self.hash) {
            return Ok(());
        }
        let cause = format!("{} was changed during the run", self.name);
        Err(OutsideError::new(cause).remedy("run the same command again"))
    }
}

impl Provenance {
    pub fn new(versions: BTreeMap<String, String>, sources: &[SourceFile]) -> Self {
        let files = BTreeMap::new();
        Self { versions, files }.with(sources)
    }

    pub fn with(mut self, sources: &[SourceFile]) -> Self {
        for SourceFile { name, hash, .. } in sources {
            let mut name = name.clone();
            // Files from two folders may share a name.
            while self.files.get(&name).is_some_and(|other| other != hash) {
                name.push('\'');
            }
            self.files.insert(name, hash.clone());
        }
        self
    }
}

fn hash(path: &Path) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path)?)?;
    Ok(hasher.finalize().to_string())
}
