//! ORCA's folders of fixed partitions: `train_NAME.N` and `test_NAME.N`, no header, label last.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use rankbench_models::data::Split;

use super::delimited::wrong_length;
use super::file::{empty, unreadable};
use super::header::{Header, Numbering};
use super::reading::Reading;
use super::records::{Records, SPACES};
use super::table::{Table, VisitRow};
use crate::fault::{InputError, quoted};
use crate::parse::Cell;

const LAYOUT: &str = "the folder must hold train_NAME.0, test_NAME.0, train_NAME.1 and so on";

/// The columns are named x1, x2, ... and `label`. A row that recurs in another partition is kept
/// once, so partitions of one data set give that data set back.
pub fn partitions(
    folder: &Path,
    reading: &Reading,
    label: &str,
) -> Result<(Table, Vec<Split>), InputError> {
    let (mut rows, mut places, mut splits) = (Vec::new(), Vec::new(), Vec::new());
    let mut positions: HashMap<Vec<String>, Vec<usize>> = HashMap::new();
    for files in pairs(folder)? {
        // Equal rows within one partition are separate examples.
        let mut uses: HashMap<Vec<String>, usize> = HashMap::new();
        let mut sides = [Vec::new(), Vec::new()];
        for (file, side) in files.iter().zip(&mut sides) {
            for (line, row) in read(file, reading)? {
                let copies = positions.entry(row.clone()).or_default();
                let used = uses.entry(row.clone()).or_default();
                if *used == copies.len() {
                    copies.push(rows.len());
                    rows.push(row);
                    places.push((file.clone(), line));
                }
                side.push(copies[*used]);
                *used += 1;
            }
            side.sort_unstable();
        }
        let [train, test] = sides;
        splits.push(Split { train, test });
    }
    let mut names: Vec<_> = (1..rows[0].len())
        .map(|column| format!("x{column}"))
        .collect();
    names.push(label.to_owned());
    let header = Header::new(folder, names, Numbering::Scattered(places), None);
    let rows = move |header: &Header, visit: &mut VisitRow<'_>| {
        for (index, row) in rows.iter().enumerate() {
            let cells: Vec<_> = row.iter().map(|text| Cell::Text(text)).collect();
            if cells.len() != header.names.len() {
                return Err(wrong_length(header, index, cells.len())
                    .remedy("give every row of every file the same number of cells"));
            } else if cells[cells.len() - 1].is_missing() {
                return Err(header
                    .at_cell(index, cells.len() - 1, "the label is missing")
                    .remedy("fill it in, or delete the line"));
            }
            visit(index, &cells)?;
        }
        Ok(())
    };
    Ok((Table::from_rows(header, rows), splits))
}

/// The train and test file of each partition, in the order of their numbers.
fn pairs(folder: &Path) -> Result<Vec<[PathBuf; 2]>, InputError> {
    let mut stems = BTreeMap::new();
    for entry in folder
        .read_dir()
        .map_err(|error| unreadable(folder, &error))?
    {
        let name = entry
            .map_err(|error| unreadable(folder, &error))?
            .file_name();
        let name = name.to_string_lossy();
        if let Some(stem) = name
            .strip_prefix("train_")
            .or_else(|| name.strip_prefix("test_"))
            && let Some(Ok(number)) = stem.rsplit_once('.').map(|(_, n)| n.parse::<u64>())
            && let Some(other) = stems.insert(number, stem.to_owned())
            && other != stem
        {
            let (a, b) = (quoted(stem.min(&other)), quoted(stem.max(&other)));
            return Err(
                InputError::new(folder, format!("it holds files of both {a} and {b}"))
                    .remedy("give each data set a folder of its own"),
            );
        }
    }
    if stems.is_empty() {
        return Err(InputError::new(folder, "there are no partitions here").remedy(LAYOUT));
    }
    let pair = |stem: &String| {
        let files = ["train", "test"].map(|side| folder.join(format!("{side}_{stem}")));
        match files.iter().find(|file| !file.exists()) {
            Some(file) => {
                Err(InputError::new(file, "this half of a partition is missing").remedy(LAYOUT))
            }
            None => Ok(files),
        }
    };
    stems.values().map(pair).collect()
}

fn read(file: &Path, reading: &Reading) -> Result<Vec<(usize, Vec<String>)>, InputError> {
    let mut records = Records::open(file, reading, SPACES)?;
    let mut rows = Vec::new();
    while let Some(line) = records.advance()? {
        let cells = records.cells();
        if cells.len() < 2 {
            return Err(InputError::new(file, "the row has only one cell")
                .at(format!("line {line}"))
                .remedy("write the features and then the label, with spaces between them"));
        }
        rows.push((
            line,
            cells
                .iter()
                .map(|cell| cell.spelling().into_owned())
                .collect(),
        ));
    }
    if rows.is_empty() {
        return Err(empty(file).remedy("each partition needs training rows and test rows"));
    }
    Ok(rows)
}
