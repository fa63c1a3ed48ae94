//! Finished records, a file each, named by the content that they were computed from.
//!
//! An entry appears by a rename and starts with a checksum of its key and content. So it is whole
//! or it is ignored, whoever else is writing and however a run ended, and no lock is needed.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use rankbench_models::model::Record;
use rankbench_tables::fault::InputError;
use rankbench_tables::write::write_atomically;
use serde::{Deserialize, Serialize};

use super::outcome::Seconds;
use crate::spec::CACHE_FOLDER;

/// Changes with the source of everything that decides a record or its layout; see each `build.rs`.
const NUMERICS: &str = rankbench_models::REVISION;
const OUTSIDE: &str = env!("OUTSIDE_REVISION");
/// Raise it when `CacheEntry` changes.
const FORMAT: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CacheKey([u8; blake3::OUT_LEN]);

impl CacheKey {
    pub fn of(content: &impl Serialize) -> Self {
        let bytes = postcard::to_stdvec(&(FORMAT, NUMERICS, OUTSIDE, content));
        Self(blake3::hash(&bytes.expect("keys are made of plain data")).into())
    }

    /// The keys that name files in a folder. Listing also refreshes a network file system's view.
    pub fn listed_in(folder: &Path) -> BTreeSet<Self> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let hash = |name: std::ffi::OsString| blake3::Hash::from_hex(name.as_encoded_bytes()).ok();
        let hashes = entries.filter_map(|entry| hash(entry.file_name()));
        hashes.map(|hash| Self(hash.into())).collect()
    }
}

impl fmt::Display for CacheKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from(self.0).fmt(f)
    }
}

/// A record and the seconds that it took.
pub type CacheEntry = (Record, Seconds);

pub struct Cache {
    root: PathBuf,
    records: PathBuf,
    /// Removed when the cache is dropped.
    scratch: Option<tempfile::TempDir>,
}

impl Cache {
    /// Opens or makes the cache within `parent`. It keeps itself out of git.
    pub fn open(parent: &Path) -> Result<Self, InputError> {
        let cache = Self::within(parent);
        let ignore = cache.root.join(".gitignore");
        if !ignore.exists() {
            write_atomically(&ignore, b"*\n")?;
        }
        Ok(cache)
    }

    /// Writes nothing until it is given a record.
    pub(super) fn within(parent: &Path) -> Self {
        let root = parent.join(CACHE_FOLDER);
        Self {
            records: root.join("cache").join(NUMERICS),
            root,
            scratch: None,
        }
    }

    /// An empty cache inside that of `parent`, for one run only.
    pub fn temporary(parent: &Path) -> Result<Self, InputError> {
        let scratch = Self::open(parent)?.new_folder("temporary")?;
        let mut cache = Self::open(scratch.path())?;
        cache.scratch = Some(scratch);
        Ok(cache)
    }

    /// A folder with a new name, within the cache's folder `kind`.
    pub(super) fn new_folder(&self, kind: &str) -> Result<tempfile::TempDir, InputError> {
        let parent = self.root.join(kind);
        std::fs::create_dir_all(&parent)
            .and_then(|()| tempfile::Builder::new().prefix("").tempdir_in(&parent))
            .map_err(|error| {
                InputError::new(&parent, format!("cannot make a folder here: {error}"))
                    .remedy("check that the disk has room, or put the cache elsewhere with --cache")
            })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn keys(&self) -> BTreeSet<CacheKey> {
        CacheKey::listed_in(&self.records)
    }

    /// `None` for an entry that is missing or damaged.
    pub fn get(&self, key: CacheKey) -> Option<CacheEntry> {
        let bytes = std::fs::read(self.path(key)).ok()?;
        let (checksum, content) = bytes.split_first_chunk::<{ blake3::OUT_LEN }>()?;
        let whole = blake3::keyed_hash(&key.0, content) == *checksum;
        whole.then(|| postcard::from_bytes(content).ok())?
    }

    pub fn put(&self, key: CacheKey, record: &Record, seconds: Seconds) -> Result<(), InputError> {
        let content = postcard::to_stdvec(&(record, seconds)).expect("records are plain data");
        let checksum = blake3::keyed_hash(&key.0, &content);
        write_atomically(
            &self.path(key),
            &[checksum.as_bytes(), &content[..]].concat(),
        )
    }

    fn path(&self, key: CacheKey) -> PathBuf {
        self.records.join(key.to_string())
    }
}
