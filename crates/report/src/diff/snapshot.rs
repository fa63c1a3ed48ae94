//! The result files in a folder, or in a git revision.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rankbench_tables::fault::InputError;

use super::git;
use super::git::GitTree;
use crate::folder::csv_file;
use crate::folder::manifest;

pub struct Snapshot {
    /// As the user wrote it.
    origin: PathBuf,
    /// By `scores.csv`, or in a folder of experiments by `oao/scores.csv`.
    files: BTreeMap<String, Vec<u8>>,
}

fn file_names() -> impl Iterator<Item = &'static str> {
    csv_file::REPRODUCIBLE
        .iter()
        .map(|layout| layout.file)
        .chain([manifest::FILE])
}

impl Snapshot {
    /// What is no folder is taken for a revision: of `other`, unless it has a path of its own.
    pub fn read(origin: &Path, other: &Path) -> Result<Self, InputError> {
        let files = if origin.is_dir() {
            from_folder(origin)?
        } else {
            from_git(origin, other)?
        };
        if files.keys().all(|name| name.ends_with(manifest::FILE)) {
            let error = InputError::new(origin, "there are no results here");
            return Err(
                error.remedy("name a folder that `run` or `compare` wrote, or the folder above it")
            );
        }
        Ok(Self {
            origin: origin.to_owned(),
            files,
        })
    }

    /// The part of each name before the file's: empty, or such as `oao/`.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.files
            .keys()
            .map(|name| name.trim_end_matches(|c| c != '/'))
    }

    /// The path for messages, and the content.
    pub fn file(&self, name: &str) -> Option<(PathBuf, &[u8])> {
        Some((self.origin.join(name), self.files.get(name)?))
    }
}

/// Of these paths, the results at the top, or else those one folder down.
fn results_among(mut paths: Vec<String>) -> Vec<String> {
    let is_result = |name: &str| file_names().any(|known| known == name);
    match paths.iter().any(|path| is_result(path)) {
        true => paths.retain(|path| is_result(path)),
        false => paths.retain(|path| {
            path.split_once('/')
                .is_some_and(|(_, name)| is_result(name))
        }),
    }
    paths
}

fn from_folder(folder: &Path) -> Result<BTreeMap<String, Vec<u8>>, InputError> {
    let unreadable = |path: &Path, error| {
        InputError::new(path, format!("cannot read it: {error}")).remedy("check its permissions")
    };
    let mut paths: Vec<String> = file_names().map(str::to_owned).collect();
    for entry in folder
        .read_dir()
        .map_err(|error| unreadable(folder, error))?
        .flatten()
    {
        paths.extend(file_names().map(|name| format!("{}/{name}", entry.file_name().display())));
    }
    paths.retain(|path| folder.join(path).is_file());
    let read = |name: String| {
        let path = folder.join(&name);
        Ok((
            name,
            std::fs::read(&path).map_err(|error| unreadable(&path, error))?,
        ))
    };
    results_among(paths).into_iter().map(read).collect()
}

fn from_git(revision: &Path, other: &Path) -> Result<BTreeMap<String, Vec<u8>>, InputError> {
    let refuse = |cause: String| {
        InputError::new(revision, cause)
            .remedy("name a result folder, a git revision such as HEAD, or REVISION:PATH")
    };
    let text = revision.to_string_lossy();
    let tree = match git::has_path(&text) {
        _ if revision.exists() => Err("this is a file, not a folder".to_owned()),
        true => GitTree::named(&text),
        false if other.is_dir() => GitTree::of_folder(other, &text),
        false => Err(format!(
            "there is no such folder, nor is {} one",
            other.display()
        )),
    };
    let read_all = |tree: GitTree| {
        let read = |name: String| tree.read(&name).map(|bytes| (name, bytes));
        results_among(tree.paths()?).into_iter().map(read).collect()
    };
    tree.and_then(read_all).map_err(refuse)
}
