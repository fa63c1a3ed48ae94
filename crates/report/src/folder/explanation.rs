//! The folder of `explain`.
//!
//! It may be any folder, and names such as `features.csv` are likely to be taken. So its record
//! holds checksums, and a file is ours only while it is as we wrote it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rankbench_tables::fault::InputError;
use rankbench_tables::write::{File, Folder, Record, is_inside};
use serde::{Deserialize, Serialize};

const RECORD: &str = "explain-manifest.json";
const FORMAT: &str = "rankbench-explanation";
const VERSION: u64 = 1;

/// A file's name and its checksum.
type Entry = (String, String);

#[derive(Serialize, Deserialize)]
struct Written {
    format: String,
    format_version: u64,
    files: BTreeSet<Entry>,
}

/// Writes `files` into the folder at `path`, in place of an earlier explanation's.
pub fn write_explanation(
    path: &Path,
    files: &[File],
    inputs: &[PathBuf],
) -> Result<(), InputError> {
    let folder = Folder::lock(path)?;
    let recorded = recorded(path);
    folder.check_free(RECORD, recorded.is_some(), inputs)?;
    let on_disk = |name: &str| Some(entry(name, &read(path, name)?));
    let mut old: BTreeSet<Entry> = recorded.unwrap_or_default();
    old.retain(|listed| on_disk(&listed.0).as_ref() == Some(listed));
    if !path.join(RECORD).exists() {
        old.extend(unrecorded(path).iter().filter_map(|name| on_disk(name)));
    }
    let new: BTreeSet<Entry> = files.iter().map(|(n, bytes)| entry(n, bytes)).collect();
    let record = Record {
        name: RECORD,
        interim: record_of(&old | &new),
        last: record_of(new),
    };
    let ours = old.into_iter().map(|(name, _)| name).collect();
    folder.replace(files, &record, &ours, inputs).map(drop)
}

fn entry(name: &str, bytes: &[u8]) -> Entry {
    // Git may have changed the line ends.
    let bytes: Vec<u8> = bytes.iter().copied().filter(|&b| b != b'\r').collect();
    (name.to_owned(), blake3::hash(&bytes).to_string())
}

fn read(folder: &Path, name: &str) -> Option<Vec<u8>> {
    let path = folder.join(name);
    (is_inside(name) && path.is_file()).then(|| fs::read(path).ok())?
}

fn recorded(folder: &Path) -> Option<BTreeSet<Entry>> {
    let written: Written = serde_json::from_slice(&read(folder, RECORD)?).ok()?;
    (written.format == FORMAT && written.format_version == VERSION).then_some(written.files)
}

fn record_of(files: BTreeSet<Entry>) -> Vec<u8> {
    let written = serde_json::json!(Written {
        format: FORMAT.to_owned(),
        format_version: VERSION,
        files,
    });
    format!("{written:#}\n").into_bytes()
}

/// The first release kept no record. Its files are known by how they fit each other: the spectrum
/// names the features, by which the other tables go.
fn unrecorded(folder: &Path) -> Vec<String> {
    let [spectrum, tasks, features, weights] =
        ["spectrum", "tasks", "features", "weights"].map(|stem| Labels::of(folder, stem));
    let learned = spectrum.filter(|t| t.corner == "feature" && t.columns == SPECTRUM_COLUMNS);
    let Some(learned) = learned else {
        return Vec::new();
    };
    let tasks = tasks.filter(|t| t.corner == "task" && t.columns == learned.rows);
    // A kernel model's explanation left an earlier one's columns in place, with other features.
    let is_numbered = |t: &Labels| (t.columns.iter().zip(1..)).all(|(c, i)| *c == format!("f{i}"));
    let features = features.filter(|t| t.corner == "column" && is_numbered(t));
    let weights = weights.zip(features.as_ref());
    let weights = weights.filter(|(w, u)| w.corner == "column" && w.rows == u.rows);
    let mut names = vec!["spectrum.csv".to_owned()];
    names.extend(weights.map(|_| "weights.csv".to_owned()));
    for (stem, table) in [("tasks", &tasks), ("features", &features)] {
        if table.is_some() {
            names.push(format!("{stem}.csv"));
            names.extend(unrecorded_plot(folder, stem));
        }
    }
    names
}

const SPECTRUM_COLUMNS: [&str; 2] = ["eigenvalue", "cumulative"];

/// The first row and the first column of a table.
struct Labels {
    corner: String,
    columns: Vec<String>,
    rows: Vec<String>,
}

impl Labels {
    fn of(folder: &Path, stem: &str) -> Option<Self> {
        let bytes = read(folder, &format!("{stem}.csv"))?;
        let mut reader = csv::Reader::from_reader(&bytes[..]);
        let mut header = reader.headers().ok()?.iter().map(str::to_owned);
        let (corner, columns) = (header.next()?, header.collect());
        let rows = reader.records().map(|row| Some(row.ok()?[0].to_owned()));
        Some(Self {
            corner,
            columns,
            rows: rows.collect::<Option<_>>()?,
        })
    }
}

/// The SVG if it opens as that release's did, and the PNG if it is of the same size.
fn unrecorded_plot(folder: &Path, stem: &str) -> Vec<String> {
    const OPENING: &str = r#"Verdana,sans-serif" stroke-linejoin="round" viewBox="0 0 "#;
    const SIZE_IN_PNG: std::ops::Range<usize> = 16..24;
    let [svg, png] = ["svg", "png"].map(|extension| format!("plots/{stem}.{extension}"));
    let text = String::from_utf8(read(folder, &svg).unwrap_or_default()).unwrap_or_default();
    let Some((_, size)) = text.split_once(OPENING) else {
        return Vec::new();
    };
    let numbers = size.split([' ', '"']).take(2).flat_map(str::parse::<u32>);
    let size: Vec<u8> = numbers.flat_map(u32::to_be_bytes).collect();
    match read(folder, &png).is_some_and(|bytes| bytes.get(SIZE_IN_PNG) == Some(&size)) {
        true => vec![svg, png],
        false => vec![svg],
    }
}
