//! `manifest.json`: what made a result folder, and in which format.

use std::path::Path;

use serde_json::{Value, json};

use super::{File, sheet};
use crate::experiment::Plan;
use crate::io::InputError;

pub const FILE: &str = "manifest.json";

/// Raised when a file or column changes its meaning. A new file or column does not raise it.
pub const FORMAT_VERSION: u64 = 1;

pub fn of_run(plan: &Plan, files: &[File]) -> File {
    let datasets: Vec<Value> = (plan.datasets.iter())
        .map(|dataset| {
            json!({
                "name": dataset.name,
                "hash": dataset.hash,
                "rows": dataset.data.rows(),
                "columns": dataset.data.columns.len(),
                "splits": dataset.splits.len(),
            })
        })
        .collect();
    manifest(
        [
            ("spec", plan.resolved.clone()),
            ("datasets", datasets.into()),
        ],
        files,
    )
}

pub fn manifest<const N: usize>(content: [(&str, Value); N], files: &[File]) -> File {
    let mut manifest = json!({
        "format_version": FORMAT_VERSION,
        "program": "rankbench",
        "program_version": env!("CARGO_PKG_VERSION"),
    });
    for (key, value) in content {
        manifest[key] = value;
    }
    let mut names: Vec<&String> = files
        .iter()
        .map(|(name, _)| name)
        .filter(|name| *name != sheet::TIMINGS.file)
        .collect();
    names.sort();
    manifest["files"] = json!(names);
    (FILE.to_owned(), format!("{manifest:#}\n").into_bytes())
}

/// The manifest of a folder that this release can read.
pub struct Manifest(Value);

impl Manifest {
    pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<Self, InputError> {
        let damaged = |cause: String| {
            InputError::new(path, cause).remedy("restore the file, or run the experiment again")
        };
        let manifest: Value = serde_json::from_slice(bytes)
            .map_err(|error| damaged(format!("this is not JSON: {error}")))?;
        match manifest["format_version"].as_u64() {
            Some(..=FORMAT_VERSION) => Ok(Self(manifest)),
            Some(newer) => Err(InputError::new(path, format!("these results have the newer format {newer}; this rankbench reads up to {FORMAT_VERSION}"))
                .remedy("upgrade rankbench")),
            None => Err(damaged("it has no format_version".to_owned())),
        }
    }

    /// `None` unless rankbench wrote the folder. A newer format is an error.
    pub fn in_folder(folder: &Path) -> Result<Option<Self>, InputError> {
        let path = folder.join(FILE);
        let bytes = std::fs::read(&path).unwrap_or_default();
        let is_ours = serde_json::from_slice::<Value>(&bytes)
            .is_ok_and(|manifest| manifest["program"] == "rankbench");
        is_ours.then(|| Self::parse(&path, &bytes)).transpose()
    }

    pub fn is_of_run(&self) -> bool {
        self.0.get("spec").is_some()
    }

    /// What differs in how the results were made, in sentences.
    pub(super) fn differences(&self, new: &Self) -> impl Iterator<Item = String> {
        let (old, new) = (&self.0, &new.0);
        let (was, is) = (&old["program_version"], &new["program_version"]);
        let mut notes = Vec::from_iter(
            (was != is).then(|| format!("the program's version went from {was} to {is}.")),
        );
        for part in ["spec", "compare"] {
            let changed = old[part]
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(key, value)| new[part][key] != **value);
            notes.extend(changed.map(|(key, _)| format!("the setting '{key}' differs.")));
        }
        let [old, new] = [old, new].map(|manifest| {
            manifest["datasets"]
                .as_array()
                .map_or(&[][..], Vec::as_slice)
        });
        let changed = old.iter().filter(|old| {
            new.iter()
                .any(|new| new["name"] == old["name"] && new["hash"] != old["hash"])
        });
        notes.extend(changed.map(|dataset| format!("the data of {} differ.", dataset["name"])));
        notes.into_iter()
    }
}
