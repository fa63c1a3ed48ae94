//! The files that a method's `params` and `depends` name.

use std::path::Path;

use serde_json::{Map, Value};

use super::error::OutsideError;
use super::provenance::SourceFile;

/// Every text in `params`, at any depth. Any of them may be a file's name.
pub fn texts(params: &Map<String, Value>) -> Vec<&str> {
    let (mut pending, mut texts) = (Vec::from_iter(params.values()), Vec::new());
    while let Some(value) = pending.pop() {
        match value {
            Value::String(text) => texts.push(text.as_str()),
            Value::Array(items) => pending.extend(items),
            Value::Object(entries) => pending.extend(entries.values()),
            _ => {}
        }
    }
    texts
}

/// The file `name`, or all under that folder but hidden ones, which are caches more often than not.
pub fn read(name: &str, folder: &Path) -> Result<Vec<SourceFile>, OutsideError> {
    let path = folder.join(name);
    // Results must not depend on where the project lies.
    let shown = match (Path::new(name).is_absolute(), path.file_name()) {
        (true, Some(last)) => last.to_string_lossy(),
        _ => name.trim_end_matches('/').into(),
    };
    let (mut pending, mut sources) = (vec![(shown.into_owned(), path)], Vec::new());
    while let Some((name, path)) = pending.pop() {
        let Ok(entries) = std::fs::read_dir(&path) else {
            sources.push(SourceFile::read(name, path)?);
            continue;
        };
        for entry in entries.flatten() {
            let inner = entry.file_name().to_string_lossy().into_owned();
            // A link to a folder could lead in a circle.
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            let is_cache = inner.starts_with('.') || inner == "__pycache__";
            if !is_cache && (is_folder || entry.path().is_file()) {
                pending.push((format!("{name}/{inner}"), entry.path()));
            }
        }
    }
    Ok(sources)
}
