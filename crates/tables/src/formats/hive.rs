//! A folder of Parquet files as one table, with a column for each `NAME=VALUE` in their paths.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::batch::Batch;
use super::builder::to_column;
use super::declared::Declared;
use super::file::{first_bytes, unreadable};
use super::header::{Header, Numbering};
use super::parquet;
use super::reading::Reading;
use super::table::{Table, VisitBatch};
use crate::fault::InputError;
use crate::parse::Cell;

const NO_VALUE: &str = "__HIVE_DEFAULT_PARTITION__";
/// Deeper than any partitioning, so a link that leads in a circle ends here.
const DEEPEST: usize = 8;

/// A file, with the names and the values in its path.
type Part = (PathBuf, Vec<(String, String)>);

fn collect(
    folder: &Path,
    depth: usize,
    keys: &[(String, String)],
    parts: &mut Vec<Part>,
) -> Result<(), InputError> {
    let entries = folder
        .read_dir()
        .and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|error| unreadable(folder, &error))?;
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        if name.starts_with(['.', '_']) {
            continue;
        } else if path.is_dir() && depth < DEEPEST && (name.contains('=') || !path.is_symlink()) {
            let key = name
                .split_once('=')
                .map(|(key, value)| (decoded(key), decoded(value)));
            collect(&path, depth + 1, &[keys, key.as_slice()].concat(), parts)?;
        } else if name.ends_with(".parquet") || (path.is_file() && first_bytes(&path)? == b"PAR1") {
            parts.push((path.clone(), keys.to_vec()));
        }
    }
    Ok(())
}

pub fn open(folder: &Path, reading: &Reading) -> Result<Table, InputError> {
    let mut parts = Vec::new();
    collect(folder, 0, &[], &mut parts)?;
    let Some((first, keys)) = parts.first().cloned() else {
        return Err(InputError::new(
            folder,
            "this is not a regular file, nor a folder of Parquet files",
        )
        .remedy("name a table; a folder of train and test files goes under `partitions`"));
    };
    let own = parquet::open(&first, reading)?.header;
    // Some writers keep the partition's columns in the files as well.
    let names_in = move |(file, keys): (&Header, &[(String, String)])| -> Vec<String> {
        let added = keys
            .iter()
            .map(|key| &key.0)
            .filter(|name| !file.names.contains(name));
        file.names.iter().chain(added).cloned().collect()
    };
    let mut header = Header::new(folder, names_in((&own, &keys)), Numbering::Rows, None);
    header.declared[..own.names.len()].clone_from_slice(&own.declared);
    header.aside[..own.names.len()].copy_from_slice(&own.aside);
    // Hive has its own mark for a null, so NA is a label. Keys that are all numbers are numbers.
    for (name, value) in parts.iter().flat_map(|(_, keys)| keys) {
        let mut added = own.names.len()..header.names.len();
        if value != NO_VALUE
            && Cell::text(value).number().is_none()
            && let Some(column) = added.find(|&column| header.names[column] == *name)
        {
            header.declared[column] = Declared::Text;
        }
    }
    let reading = reading.clone();
    let batches = move |header: &Header, is_needed: &[bool], visit: &mut VisitBatch<'_>| {
        let mut next = 1;
        for (path, keys) in &parts {
            let file = parquet::open(path, &reading)?;
            let is_unreadable = |(own, other): (&Declared, &Declared)| {
                own != other && matches!(own, Declared::Unreadable(_))
            };
            if names_in((&file.header, keys)) != header.names
                || file
                    .header
                    .declared
                    .iter()
                    .zip(&header.declared)
                    .any(is_unreadable)
            {
                let cause = format!("its columns are not those of {}", first.display());
                return Err(InputError::new(path, cause)
                    .remedy("keep only the parts of one table in the folder"));
            }
            let added = keys
                .iter()
                .filter(|key| !file.header.names.contains(&key.0));
            let added: Vec<Cell> = added
                .map(|key| Cell::text(if key.1 == NO_VALUE { "" } else { &key.1 }))
                .collect();
            (file.batches)(&file.header, is_needed, &mut |batch| {
                let (rows, mut columns) = (batch.rows(), batch.frame.into_columns());
                columns.extend(
                    added
                        .iter()
                        .map(|&key| to_column(std::iter::repeat_n(key, rows))),
                );
                next += rows;
                visit(Batch::new(columns, (next - rows..next).collect()))
            })?;
        }
        Ok(())
    };
    Ok(Table {
        header,
        batches: Box::new(batches),
    })
}
