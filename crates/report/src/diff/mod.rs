//! What changed between two sets of results.

mod git;
mod machines;
mod output;
mod provenance;
mod rows;
mod snapshot;
mod tolerances;

use std::collections::BTreeSet;
use std::path::Path;

use machines::Allowances;
use provenance::differences;
use rankbench_tables::fault::InputError;
use rows::{Change, KeyedRows};
use snapshot::Snapshot;
pub use tolerances::Tolerances;

use crate::folder::csv_file::{REPRODUCIBLE, SUMMARY};
use crate::folder::manifest;
use crate::folder::manifest::Manifest;

#[derive(Default)]
pub struct Changes {
    /// Only the files that differ.
    files: Vec<FileChanges>,
    /// What may explain a difference but is none itself.
    notes: Vec<String>,
    /// How many rows both sides have.
    compared: usize,
}

struct FileChanges {
    name: String,
    /// What is the matter with the file as a whole.
    faults: Vec<String>,
    /// The names of the columns that identify a row.
    keys: &'static [&'static str],
    changes: Vec<Change>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| &*file.name)
    }
}

/// Each side is a folder, or a git revision of the other side's folder.
pub fn between(old: &Path, new: &Path, tolerances: &Tolerances) -> Result<Changes, InputError> {
    let sides = [Snapshot::read(old, new)?, Snapshot::read(new, old)?];
    let folders: BTreeSet<&str> = sides.iter().flat_map(Snapshot::folders).collect();
    if folders.len() > 1 && folders.contains("") {
        let error = InputError::new(
            new,
            "one side is a result folder, and the other a folder of them",
        );
        return Err(error.remedy("name the same experiment on both sides"));
    }
    let (mut changes, mut metrics) = (Changes::default(), BTreeSet::new());
    for folder in folders {
        let [old, new] = sides.each_ref().map(|side| {
            let file = side.file(&format!("{folder}{}", manifest::FILE));
            file.map_or(Ok(None), |(path, bytes)| Manifest::parse(&path, bytes))
        });
        let manifests = [old?, new?];
        if let [Some(old), Some(new)] = &manifests {
            changes.notes.extend(
                differences(old, new)
                    .iter()
                    .map(|note| format!("{folder}{}: {note}", manifest::FILE)),
            );
        }
        let allowances = tolerances.across_machines.then(|| {
            let summary = sides[0].file(&format!("{folder}{}", SUMMARY.file));
            let summary = summary.map(|(path, bytes)| KeyedRows::parse(&path, bytes, &SUMMARY));
            let summary = summary.transpose()?.unwrap_or_default();
            Ok::<_, InputError>(Allowances::new(manifests[0].as_ref(), &summary))
        });
        let allowances = allowances.transpose()?;
        for layout in REPRODUCIBLE
            .into_iter()
            .filter(|layout| !tolerances.ignores(layout.file))
        {
            let name = format!("{folder}{}", layout.file);
            let predates = |(side, manifest): (&Snapshot, &Option<Manifest>)| {
                side.file(&name).is_none()
                    && !Manifest::release_knew(manifest.as_ref(), layout.file)
            };
            if sides.iter().zip(&manifests).any(predates) {
                if sides.iter().any(|side| side.file(&name).is_some()) {
                    changes.notes.push(format!(
                        "{name}: the release that wrote the other folder had no such file."
                    ));
                }
                continue;
            }
            let [old, new] = sides.each_ref().map(|side| {
                side.file(&name)
                    .map(|(path, bytes)| KeyedRows::parse(&path, bytes, layout))
                    .transpose()
            });
            let (old, new) = (old?, new?);
            metrics.extend(old.iter().chain(&new).flat_map(KeyedRows::metrics));
            let mut file = FileChanges {
                name,
                faults: Vec::new(),
                keys: &layout.columns[..layout.keys],
                changes: Vec::new(),
            };
            match (&old, &new) {
                (None, None) => continue,
                (None, Some(_)) => file.faults.push("the file is new".to_owned()),
                (Some(_), None) => file.faults.push("the file is missing".to_owned()),
                (Some(old), Some(new)) => {
                    let lost = old
                        .columns_not_in(new)
                        .filter(|column| !tolerances.ignores(column));
                    file.faults
                        .extend(lost.map(|column| format!("the column {column} is missing")));
                    // A later release may add columns, and its results still agree with the old ones.
                    changes.notes.extend(
                        new.columns_not_in(old)
                            .map(|column| format!("{}: the column {column} is new.", file.name)),
                    );
                }
            }
            let (found, compared) = rows::changes(
                &old.unwrap_or_default(),
                &new.unwrap_or_default(),
                layout,
                tolerances,
                allowances.as_ref(),
            );
            (file.changes, changes.compared) = (found, changes.compared + compared);
            if !file.faults.is_empty() || !file.changes.is_empty() {
                changes.files.push(file);
            }
        }
    }
    tolerances.check_names(new, &metrics)?;
    Ok(changes)
}
