//! Replaces the files of a result folder all together, and touches no others.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use crate::io::InputError;

/// It lists, under "files", what the run that wrote it wrote.
const MANIFEST: &str = "manifest.json";
const STAGING_PREFIX: &str = ".rankbench-staging-";

pub struct ResultFolder {
    path: PathBuf,
}

impl ResultFolder {
    /// Makes the folder, so that one that cannot be written is found before anything is fitted.
    pub fn open(path: PathBuf) -> Result<Self, InputError> {
        let folder = Self { path };
        (fs::create_dir_all(&folder.path).and_then(|()| folder.staging()))
            .map_err(|error| folder.unwritable(&error))?;
        folder.earlier_files()?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes every file aside and only then moves them in, so a full disk changes nothing.
    /// Refuses to replace any of `inputs`.
    pub fn replace(
        &self,
        files: &[(String, Vec<u8>)],
        inputs: &[PathBuf],
    ) -> Result<(), InputError> {
        let inputs: Vec<PathBuf> = inputs.iter().flat_map(fs::canonicalize).collect();
        let is_input = |name: &str| {
            fs::canonicalize(self.path.join(name)).is_ok_and(|path| inputs.contains(&path))
        };
        if let Some((name, _)) = files.iter().find(|(name, _)| is_input(name)) {
            let error = InputError::new(self.path.join(name), "a result would replace this input");
            return Err(error.remedy("choose another folder with --out"));
        }
        // Where a folder cannot be locked, as on NFS, each file is still replaced whole.
        let lock = File::open(&self.path).and_then(|folder| folder.lock().map(|()| folder));
        if lock.is_ok() {
            self.remove_abandoned_staging();
        }
        let mut stale = self.earlier_files()?;
        stale.retain(|old| files.iter().all(|(name, _)| name != old) && !is_input(old));
        self.swap_in(files, &stale)
            .map_err(|error| self.unwritable(&error))
    }

    fn swap_in(&self, files: &[(String, Vec<u8>)], stale: &[String]) -> io::Result<()> {
        let staging = self.staging()?;
        let mut moves = Vec::new();
        for (index, (name, bytes)) in files.iter().enumerate() {
            let (staged, target) = (staging.path().join(index.to_string()), self.path.join(name));
            let mut file = File::create_new(&staged)?;
            file.write_all(bytes)?;
            // A network file system reports a full disk only now.
            file.sync_data()?;
            fs::create_dir_all(target.parent().unwrap_or(&self.path))?;
            if target.is_dir() {
                return Err(io::Error::other(format!("{name} is a folder")));
            }
            moves.push((name == MANIFEST, staged, target));
        }
        for name in stale {
            // It may have been removed by hand.
            let _ = fs::remove_file(self.path.join(name));
        }
        // The manifest goes last: until then, the old one still says what is ours.
        moves.sort_by_key(|&(is_manifest, ..)| is_manifest);
        for (_, staged, target) in moves {
            fs::rename(staged, target)?;
        }
        Ok(())
    }

    fn staging(&self) -> io::Result<tempfile::TempDir> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(STAGING_PREFIX).tempdir_in(&self.path)
    }

    /// Left by a run that was killed while it wrote.
    fn remove_abandoned_staging(&self) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if entry
                .file_name()
                .to_string_lossy()
                .starts_with(STAGING_PREFIX)
            {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }

    /// What the last run wrote here. A manifest that is missing or damaged claims nothing.
    fn earlier_files(&self) -> Result<Vec<String>, InputError> {
        let path = self.path.join(MANIFEST);
        let bytes = fs::read(&path).unwrap_or_default();
        let Ok(manifest) = serde_json::from_slice::<serde_json::Value>(&bytes) else {
            return Ok(Vec::new());
        };
        if manifest["program"] != env!("CARGO_PKG_NAME") {
            let error = InputError::new(path, "this manifest belongs to another program");
            return Err(error.remedy("choose another folder with --out"));
        }
        let is_inside = |name: &&str| {
            let mut parts = Path::new(name).components();
            parts.all(|part| matches!(part, Component::Normal(_)))
        };
        let names = manifest["files"].as_array().into_iter().flatten();
        let names = names
            .filter_map(serde_json::Value::as_str)
            .filter(is_inside);
        Ok(names.map(str::to_owned).collect())
    }

    fn unwritable(&self, error: &io::Error) -> InputError {
        InputError::new(&self.path, format!("cannot write the results: {error}")).remedy(
            "check that this is a writable folder and that the disk has room, then run the same \
             command again; earlier results are untouched",
        )
    }
}
