//! Where scores come from: a table, or the one in a result folder.

use std::path::{Path, PathBuf};

use rankbench_tables::fault::InputError;

use crate::folder::manifest;
use crate::folder::manifest::{Command, Manifest};

pub struct ScoreSource {
    pub table: PathBuf,
    /// The name of the file or folder, or as much more of its path as tells it from the others.
    pub label: String,
    /// For a result folder that was named as a whole.
    pub manifest: Option<Manifest>,
    /// Of the result folder that wrote the table, however that was named.
    pub origin: Option<Manifest>,
}

impl ScoreSource {
    pub fn all(paths: &[PathBuf]) -> Result<Vec<Self>, InputError> {
        let namings: [fn(&Path) -> String; 3] = [
            stem,
            |path| {
                stem(
                    std::path::absolute(path)
                        .unwrap_or_default()
                        .parent()
                        .unwrap_or(path),
                )
            },
            |path| path.display().to_string(),
        ];
        let label = |path: &PathBuf| {
            let others = paths.iter().filter(|&other| other != path);
            let tells_apart =
                |name: &&fn(&Path) -> String| others.clone().all(|other| name(other) != name(path));
            namings.iter().find(tells_apart).unwrap_or(&namings[2])(path)
        };
        paths
            .iter()
            .map(|path| Self::of(path, label(path)))
            .collect()
    }

    fn of(path: &Path, label: String) -> Result<Self, InputError> {
        let manifest = Manifest::in_folder(path)?;
        let table = match manifest.as_ref().map(|manifest| manifest.command) {
            Some(Command::Run) => path.join("scores.csv"),
            Some(Command::Compare) => path.join("summary.csv"),
            None if path.join("scores.csv").is_file() => path.join("scores.csv"),
            None if holds_result_folders(path) => {
                let error = InputError::new(path, "this is a folder of result folders");
                return Err(error.remedy(format!(
                    "name those to compare, or all as {}",
                    path.join("*").display()
                )));
            }
            None => path.to_owned(),
        };
        // A table of an unfinished or newer result folder must not be read either.
        let real = table.canonicalize().unwrap_or_default();
        let around = real
            .parent()
            .map(Manifest::in_folder)
            .transpose()?
            .flatten();
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let origin = (manifest.clone()).or(around.filter(|around| around.files.contains(&*name)));
        Ok(Self {
            table,
            label,
            manifest,
            origin,
        })
    }
}

fn stem(path: &Path) -> String {
    let name = match path.is_dir() {
        true => path.file_name(),
        false => path.file_stem(),
    };
    name.unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

fn holds_result_folders(path: &Path) -> bool {
    let mut entries = path.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| entry.path().join(manifest::FILE).is_file())
}
