//! The folders of `explain` and `evaluate`.
//!
//! It may be any folder, and names such as `features.csv` are likely to be taken. So its record
//! holds checksums, and a file is ours only while it is as we wrote it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rankbench_tables::fault::InputError;
use rankbench_tables::write::{File, Folder, Record, is_inside};
use serde::{Deserialize, Serialize};

const FORMAT: &str = "rankbench-explanation";
const VERSION: u64 = 1;

/// A file's name and its checksum.
type FileChecksum = (String, String);

#[derive(Serialize, Deserialize)]
struct ExplanationManifest {
    format: String,
    format_version: u64,
    files: BTreeSet<FileChecksum>,
}

/// Writes `files` into the folder at `path`, in place of an earlier explanation's.
pub fn write_explanation(
    path: &Path,
    files: &[File],
    inputs: &[PathBuf],
) -> Result<(), InputError> {
    write(path, "explain-manifest.json", files, inputs)
}

/// The same for a model card, which may share a folder with an explanation.
pub fn write_evaluation(path: &Path, files: &[File], inputs: &[PathBuf]) -> Result<(), InputError> {
    write(path, "evaluate-manifest.json", files, inputs)
}

fn write(
    path: &Path,
    record: &'static str,
    files: &[File],
    inputs: &[PathBuf],
) -> Result<(), InputError> {
    let folder = Folder::lock(path)?;
    let recorded = recorded(path, record);
    folder.check_free(record, recorded.is_some(), inputs)?;
    let on_disk = |name: &str| Some(checksum(name, &read(path, name)?));
    let mut old: BTreeSet<FileChecksum> = recorded.unwrap_or_default();
    old.retain(|listed| on_disk(&listed.0).as_ref() == Some(listed));
    let new: BTreeSet<FileChecksum> = files.iter().map(|(n, bytes)| checksum(n, bytes)).collect();
    let record = Record {
        name: record,
        interim: record_of(&old | &new),
        last: record_of(new),
    };
    let ours = old.into_iter().map(|(name, _)| name).collect();
    folder.replace(files, &record, &ours, inputs).map(drop)
}

fn checksum(name: &str, bytes: &[u8]) -> FileChecksum {
    // Git may have changed the line ends.
    let bytes: Vec<u8> = bytes.iter().copied().filter(|&b| b != b'\r').collect();
    (name.to_owned(), blake3::hash(&bytes).to_string())
}

fn read(folder: &Path, name: &str) -> Option<Vec<u8>> {
    let path = folder.join(name);
    (is_inside(name) && path.is_file()).then(|| fs::read(path).ok())?
}

fn recorded(folder: &Path, record: &str) -> Option<BTreeSet<FileChecksum>> {
    let written: ExplanationManifest = serde_json::from_slice(&read(folder, record)?).ok()?;
    (written.format == FORMAT && written.format_version == VERSION).then_some(written.files)
}

fn record_of(files: BTreeSet<FileChecksum>) -> Vec<u8> {
    let written = serde_json::json!(ExplanationManifest {
        format: FORMAT.to_owned(),
        format_version: VERSION,
        files,
    });
    format!("{written:#}\n").into_bytes()
}
