//! `manifest.json`: what made a result folder, in which format, and which of its files are ours.
//!
//! The version is raised when a file or column changes its meaning, not when one is added.

mod v1;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rankbench_tables::fault::InputError;
use serde::Serialize;
use serde_json::Value;

pub const FILE: &str = "manifest.json";
const PROGRAM: &str = "rankbench";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Run,
    Compare,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    pub command: Command,
    pub program_version: String,
    /// The resolved spec, or the settings of `compare`.
    pub settings: Value,
    pub datasets: Vec<Fingerprint>,
    /// The versions of other software that decided the results, by its name.
    pub packages: BTreeMap<String, String>,
    /// For each outside method, the BLAKE3 hash of each of its files.
    pub method_files: BTreeMap<String, BTreeMap<String, String>>,
    /// The CSV files that its release could write, whether it did or not.
    pub known_files: BTreeSet<String>,
    pub files: BTreeSet<String>,
}

/// A data set, as it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Fingerprint {
    pub name: String,
    pub hash: String,
    pub rows: usize,
    pub columns: usize,
    pub splits: usize,
    /// Test rows over training rows, where known.
    pub test_ratio: Option<f64>,
}

/// What a file named `manifest.json` may turn out to be.
pub(super) enum Stored {
    Foreign,
    Finished(Manifest),
    Unfinished {
        command: Command,
        files: BTreeSet<String>,
    },
}

impl Stored {
    pub fn in_folder(folder: &Path) -> Result<Option<Self>, InputError> {
        let path = folder.join(FILE);
        let read = || {
            let bytes = std::fs::read(&path).map_err(|error| {
                InputError::new(&path, format!("cannot read it: {error}"))
                    .remedy("check its permissions")
            })?;
            Self::parse(&path, &bytes)
        };
        path.is_file().then(read).transpose()
    }

    fn parse(path: &Path, bytes: &[u8]) -> Result<Self, InputError> {
        let damaged = |cause: &dyn std::fmt::Display| {
            InputError::new(path, format!("the manifest is damaged: {cause}"))
                .remedy("restore the file, or run the experiment again into an empty folder")
        };
        let names_us = || String::from_utf8_lossy(bytes).contains(&format!("{PROGRAM:?}"));
        let json: Value = match serde_json::from_slice(bytes) {
            Ok(json) => json,
            Err(error) if bytes.is_empty() || names_us() => return Err(damaged(&error)),
            Err(_) => return Ok(Self::Foreign),
        };
        if json["program"] != PROGRAM {
            return Ok(Self::Foreign);
        }
        let unfinished = json.get("unfinished");
        match unfinished.unwrap_or(&json)["format_version"].as_u64() {
            Some(..=v1::VERSION) if unfinished.is_some() => {
                let interim: v1::Interim = serde_json::from_value(json).map_err(|e| damaged(&e))?;
                Ok(Self::Unfinished {
                    command: Command::of(interim.unfinished.of_run),
                    files: interim.unfinished.files,
                })
            }
            Some(..=v1::VERSION) => match serde_json::from_value::<v1::Manifest>(json) {
                Ok(stored) => Ok(Self::Finished(stored.into())),
                Err(error) => Err(damaged(&error)),
            },
            Some(newer) => {
                let cause = format!(
                    "these results have the newer format {newer}; this rankbench reads up to {}",
                    v1::VERSION
                );
                Err(InputError::new(path, cause).remedy("upgrade rankbench"))
            }
            None => Err(damaged(&"it has no format_version")),
        }
    }

    fn finished(self, path: &Path) -> Result<Option<Manifest>, InputError> {
        match self {
            Self::Foreign => Ok(None),
            Self::Finished(manifest) => Ok(Some(manifest)),
            Self::Unfinished { .. } => {
                let cause = "these results are unfinished: their writing was cut short, so old \
                             and new files may be mixed";
                Err(InputError::new(path, cause).remedy("run the command that wrote them again"))
            }
        }
    }
}

impl Command {
    fn of(is_run: bool) -> Self {
        if is_run { Self::Run } else { Self::Compare }
    }
}

impl Manifest {
    /// `None` unless rankbench wrote the folder. One that must not be read is an error: an
    /// unfinished one, or one of a newer format.
    pub fn in_folder(folder: &Path) -> Result<Option<Self>, InputError> {
        let stored = Stored::in_folder(folder)?;
        stored.map_or(Ok(None), |stored| stored.finished(&folder.join(FILE)))
    }

    /// As [`Self::in_folder`], for the content of the file at `path`.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Option<Self>, InputError> {
        Stored::parse(path, bytes)?.finished(path)
    }

    /// Whether the release that wrote a folder knew this kind of file. One without a manifest is
    /// taken for the first release's.
    pub fn release_knew(manifest: Option<&Self>, file: &str) -> bool {
        match manifest {
            Some(manifest) => manifest.known_files.contains(file),
            None => v1::FIRST_KNOWN_FILES.contains(&file),
        }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let is_run = self.command == Command::Run;
        let datasets = self.datasets.iter().cloned().map(|d| v1::Dataset {
            name: d.name,
            hash: d.hash,
            rows: d.rows,
            columns: d.columns,
            splits: d.splits,
            test_ratio: d.test_ratio,
        });
        pretty(v1::Manifest {
            format_version: v1::VERSION,
            program: PROGRAM.to_owned(),
            program_version: self.program_version.clone(),
            spec: is_run.then(|| self.settings.clone()),
            datasets: is_run.then(|| datasets.collect()),
            compare: (!is_run).then(|| self.settings.clone()),
            packages: self.packages.clone(),
            method_files: self.method_files.clone(),
            known_files: Some(self.known_files.clone()),
            files: self.files.clone(),
        })
    }
}

impl From<v1::Manifest> for Manifest {
    fn from(stored: v1::Manifest) -> Self {
        let datasets = stored.datasets.into_iter().flatten().map(|d| Fingerprint {
            name: d.name,
            hash: d.hash,
            rows: d.rows,
            columns: d.columns,
            splits: d.splits,
            test_ratio: d.test_ratio,
        });
        Self {
            command: Command::of(stored.spec.is_some()),
            program_version: stored.program_version,
            settings: stored.spec.or(stored.compare).unwrap_or_default(),
            datasets: datasets.collect(),
            packages: stored.packages,
            method_files: stored.method_files,
            known_files: (stored.known_files)
                .unwrap_or_else(|| v1::FIRST_KNOWN_FILES.map(str::to_owned).into()),
            files: stored.files,
        }
    }
}

/// The content of `manifest.json` while `files` are being replaced.
pub(super) fn unfinished(command: Command, files: BTreeSet<String>) -> Vec<u8> {
    pretty(v1::Interim {
        program: PROGRAM.to_owned(),
        unfinished: v1::Unfinished {
            format_version: v1::VERSION,
            of_run: command == Command::Run,
            files,
        },
    })
}

fn pretty(content: impl Serialize) -> Vec<u8> {
    format!("{:#}\n", serde_json::json!(content)).into_bytes()
}
