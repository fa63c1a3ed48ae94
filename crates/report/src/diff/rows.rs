//! The rows of one result file, matched by their keys.

use std::collections::BTreeMap;
use std::path::Path;

use rankbench_tables::fault::InputError;
use rankbench_tables::write::unshield;

use super::machines::Allowances;
use super::tolerances::{Tolerances, number};
use crate::folder::csv_file;
use crate::folder::csv_file::CsvLayout;

/// Text for people, which repeats other columns in rounded form.
const PROSE: [&str; 2] = ["evidence", "plot"];

#[derive(Default)]
pub struct KeyedRows {
    columns: Vec<String>,
    by_key: BTreeMap<Vec<String>, csv::StringRecord>,
}

pub struct Change {
    pub key: Vec<String>,
    pub kind: ChangeKind,
    pub column: String,
    pub old: String,
    pub new: String,
}

/// In the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    ClaimVerdict,
    Missing,
    AddedColumn,
    Changed,
}

impl KeyedRows {
    pub fn parse(path: &Path, bytes: &[u8], layout: &CsvLayout) -> Result<Self, InputError> {
        let damaged = |cause: String, position: Option<&csv::Position>| {
            let error = InputError::new(path, cause)
                .remedy("restore the file, or run the experiment again");
            error.at(format!("line {}", position.map_or(1, csv::Position::line)))
        };
        let unreadable = |error: csv::Error| match error.kind() {
            csv::ErrorKind::UnequalLengths {
                expected_len, len, ..
            } => damaged(
                format!("the header has {expected_len} cells, and this row {len}"),
                error.position(),
            ),
            _ => damaged("this is not UTF-8 text".to_owned(), error.position()),
        };
        let mut reader = csv::Reader::from_reader(bytes);
        let columns = reader
            .headers()
            .map_err(unreadable)?
            .iter()
            .map(str::to_owned)
            .collect();
        let mut rows = Self {
            columns,
            by_key: BTreeMap::new(),
        };
        let keys: Vec<usize> = (layout.columns[..layout.keys].iter())
            .map(|key| {
                rows.position(key)
                    .ok_or_else(|| damaged(format!("there is no column '{key}'"), None))
            })
            .collect::<Result<_, _>>()?;
        for record in reader.into_records() {
            let record = record.map_err(unreadable)?;
            let position = record.position().cloned();
            let mut key = Vec::from_iter(keys.iter().map(|&at| unshield(&record[at]).to_owned()));
            // Only with several seeds do the files of single fits have this column.
            let split = layout.columns.iter().position(|&name| name == "split");
            if let (Some(split), Some(seed)) = (split, rows.position("seed"))
                && !keys.contains(&seed)
                && &record[seed] != "0"
            {
                key[split] += &format!(" (seed {})", &record[seed]);
            }
            if let Some(first) = rows.by_key.insert(key, record) {
                let line = first.position().map_or(1, csv::Position::line);
                return Err(damaged(
                    format!("this row repeats that on line {line}"),
                    position.as_ref(),
                ));
            }
        }
        Ok(rows)
    }

    fn position(&self, column: &str) -> Option<usize> {
        self.columns.iter().position(|name| name == column)
    }

    pub fn rows(&self) -> impl Iterator<Item = (&Vec<String>, &csv::StringRecord)> {
        self.by_key.iter()
    }

    pub fn cell<'a>(&self, row: &'a csv::StringRecord, column: &str) -> Option<&'a str> {
        self.position(column)
            .map(|position| unshield(&row[position]))
    }

    pub fn metrics(&self) -> impl Iterator<Item = String> {
        self.by_key
            .values()
            .filter_map(|row| self.cell(row, "metric"))
            .map(str::to_owned)
    }

    pub fn columns_not_in(&self, other: &Self) -> impl Iterator<Item = &String> {
        self.columns
            .iter()
            .filter(|column| other.position(column).is_none())
    }

    /// The names by which a tolerance can mean this row: `rmse:clicks`, and `rmse`.
    fn metric_names<'a>(&self, row: &'a csv::StringRecord) -> Vec<&'a str> {
        let metric = self.cell(row, "metric");
        metric
            .into_iter()
            .chain(metric.and_then(|name| name.split(':').next()))
            .collect()
    }
}

impl Change {
    pub fn difference(&self) -> Option<f64> {
        Some(number(&self.new)? - number(&self.old)?)
    }

    /// A change of text outranks any change of a number.
    fn size(&self) -> f64 {
        let numbers = number(&self.old).zip(number(&self.new));
        numbers.map_or(f64::INFINITY, |(old, new)| {
            (new - old).abs() / old.abs().max(new.abs())
        })
    }
}

/// The changes, the most serious first, and how many rows both sides have.
pub fn changes(
    old: &KeyedRows,
    new: &KeyedRows,
    layout: &CsvLayout,
    tolerances: &Tolerances,
    allowances: Option<&Allowances>,
) -> (Vec<Change>, usize) {
    let (mut changes, mut compared) = (Vec::new(), 0);
    let mut add = |key: &[String], kind, column: &str, [old, new]: [&str; 2]| {
        let [column, old, new] = [column, old, new].map(str::to_owned);
        changes.push(Change {
            key: key.to_vec(),
            kind,
            column,
            old,
            new,
        });
    };
    let first = layout.columns[layout.keys];
    for (kind, rows, others) in [
        (ChangeKind::Missing, old, new),
        (ChangeKind::AddedColumn, new, old),
    ] {
        for (key, row) in &rows.by_key {
            let is_ignored = (rows.metric_names(row).iter()).any(|name| tolerances.ignores(name));
            let value = rows.cell(row, first).unwrap_or_default();
            match kind {
                _ if is_ignored || others.by_key.contains_key(key) => {}
                ChangeKind::Missing => add(key, kind, first, [value, ""]),
                _ => add(key, kind, first, ["", value]),
            }
        }
    }
    let holds_scores = [
        csv_file::SCORES.file,
        csv_file::SUMMARY.file,
        csv_file::SEEDS.file,
    ]
    .contains(&layout.file);
    let is_figure = |column: &&String| {
        !layout.columns[..layout.keys].contains(&column.as_str())
            && !PROSE.contains(&column.as_str())
    };
    for (key, before) in &old.by_key {
        let Some(after) = new.by_key.get(key) else {
            continue;
        };
        compared += 1;
        let metric = old.metric_names(before);
        // No tolerance on a score bounds the statistics that are made of it.
        let verdict_only = !holds_scores && tolerances.singles_out(&metric);
        for column in old.columns.iter().filter(is_figure) {
            let Some((was, is)) = old.cell(before, column).zip(new.cell(after, column)) else {
                continue;
            };
            let (kind, agree) = match column.as_str() {
                "verdict" => (ChangeKind::ClaimVerdict, was == is),
                "n" | "datasets" | "condition" | "metric" => {
                    (ChangeKind::Changed, was == is || tolerances.ignores(column))
                }
                _ => (
                    ChangeKind::Changed,
                    verdict_only
                        || tolerances.agree(was, is, &[&metric[..], &[column]].concat())
                        || allowances.is_some_and(|allowances| {
                            allowances.allow(layout.file, |name| old.cell(before, name), column, is)
                        }),
                ),
            };
            if !agree {
                add(key, kind, column, [was, is]);
            }
        }
    }
    changes.sort_by(|a, b| a.kind.cmp(&b.kind).then(b.size().total_cmp(&a.size())));
    (changes, compared)
}
