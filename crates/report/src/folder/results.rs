//! The folder of `run` or `compare`, whose manifest says which files are ours.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rankbench_tables::fault::InputError;
use rankbench_tables::write::{File, Folder, Record};

use super::manifest;
use super::manifest::{Command, Manifest, Stored};

/// These differ from run to run and are often kept out of git, so a manifest does not list them.
const UNLISTED_PREFIX: &str = "timings.";
/// The names most likely to be taken, which are checked before any work is done.
const USUAL_FILES: [&str; 3] = ["report.html", "summary.csv", "tests.csv"];
const USUAL_FILES_OF_RUN: [&str; 3] = ["scores.csv", "fits.csv", "timings.csv"];

pub struct ResultFolder {
    path: PathBuf,
    command: Command,
    inputs: Vec<PathBuf>,
}

/// The content of `manifest.json`, with the list of `files`.
pub(crate) fn manifest_of(manifest: &Manifest, files: &[File]) -> Vec<u8> {
    let names = files.iter().map(|(name, _)| name.clone());
    let finished = Manifest {
        files: names.filter(|n| !n.starts_with(UNLISTED_PREFIX)).collect(),
        ..manifest.clone()
    };
    finished.to_bytes()
}

impl ResultFolder {
    /// Makes the folder, so that one that will not do is found before anything is fitted.
    /// None of `inputs` will be replaced or removed.
    pub fn open(path: PathBuf, command: Command, inputs: &[PathBuf]) -> Result<Self, InputError> {
        let results = Self {
            path,
            command,
            inputs: inputs.to_vec(),
        };
        let folder = Folder::lock(&results.path)?;
        folder.check_writable(manifest::FILE)?;
        let of_run = USUAL_FILES_OF_RUN
            .iter()
            .filter(|_| command == Command::Run);
        let names: Vec<&str> = of_run.chain(&USUAL_FILES).copied().collect();
        let ours = results.ours(&names)?;
        for name in names {
            folder.check_free(name, ours.contains(name), inputs)?;
        }
        Ok(results)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes `files`, and `manifest` with a list of them. Returns the names of the earlier
    /// results that were removed because they have no successor.
    pub fn replace(&self, manifest: &Manifest, files: &[File]) -> Result<Vec<String>, InputError> {
        let folder = Folder::lock(&self.path)?;
        let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
        let ours = self.ours(&names)?;
        let new = || names.iter().map(|&name| name.to_owned());
        let record = Record {
            name: manifest::FILE,
            interim: manifest::unfinished(self.command, new().chain(ours.clone()).collect()),
            last: manifest_of(manifest, files),
        };
        folder.replace(files, &record, &ours, &self.inputs)
    }

    /// What the manifest lists, and those of the `wanted` names that it owns without listing them.
    fn ours(&self, wanted: &[&str]) -> Result<BTreeSet<String>, InputError> {
        let refuse = |path: &Path, cause: &str| {
            Err(InputError::new(path, cause).remedy("choose another folder with --out"))
        };
        let (command, mut files) = match Stored::in_folder(&self.path)? {
            None => return Ok(BTreeSet::new()),
            Some(Stored::Foreign) => {
                let path = self.path.join(manifest::FILE);
                return refuse(&path, "this manifest belongs to another program");
            }
            Some(Stored::Finished(manifest)) => (manifest.command, manifest.files),
            Some(Stored::Unfinished { command, files }) => (command, files),
        };
        if command != self.command {
            let cause = match command {
                Command::Run => "this folder holds the results of a run, which would be lost",
                Command::Compare => "this folder holds the results of `compare`",
            };
            return refuse(&self.path, cause);
        }
        // In a folder from before processor times, a table or a plot of the times is the user's own.
        let timings = std::fs::read_to_string(self.path.join("timings.csv")).unwrap_or_default();
        let has_all = (timings.lines().next()).is_some_and(|header| header.contains("fit_seconds"));
        let unlisted = wanted.iter().filter(|&&name| match has_all {
            true => name.starts_with(UNLISTED_PREFIX),
            false => matches!(name, "timings.csv" | "timings.html"),
        });
        files.extend(unlisted.map(|&name| name.to_owned()));
        Ok(files)
    }
}
