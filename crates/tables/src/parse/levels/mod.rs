//! Labels in an order that the spec or the file gives: a target's `levels`, or an `ordered` feature.

mod codes;
pub mod ranks;

use std::collections::HashSet;

use super::column::ColumnReader;
use super::labels::Lookup;
use crate::fault::{InputError, listed, quoted, yaml};
use crate::formats::{Cell, Header};

/// The labels that make one rank: several when ranks are merged.
pub type Level = Vec<String>;

/// The levels as the column's cells would spell them, such as a code by its name.
pub fn as_labels(header: &Header, reader: &ColumnReader, levels: &[Level]) -> Vec<Level> {
    let label = |text: &String| reader.label(header, Cell::text(text)).into_owned();
    let level = |level: &Level| level.iter().map(label).collect();
    levels.iter().map(level).collect()
}

pub fn lookup(levels: &[Level]) -> Lookup {
    let levels = levels.iter().enumerate();
    Lookup::new(levels.flat_map(|(rank, level)| level.iter().map(move |l| (l.as_str(), rank))))
}

/// The position in `levels` of each of the reader's spellings. `key` is the spec's.
pub fn positions(
    header: &Header,
    reader: &ColumnReader,
    levels: &[Level],
    key: &str,
) -> Result<Vec<usize>, InputError> {
    let (column, labels) = (reader.column, as_labels(header, reader, levels));
    let mut seen = HashSet::new();
    for (written, label) in levels.iter().flatten().zip(labels.iter().flatten()) {
        let fault = match seen.insert(label) {
            _ if Cell::text(written).is_missing() && reader.is_missing(Cell::text(written)) => {
                "marks a missing cell, so it cannot be in"
            }
            false => "stands twice in",
            true => continue,
        };
        let cause = format!("{} {fault} `{key}`", quoted(written.trim()));
        return Err(header
            .at_column(column, cause)
            .remedy("list each true label once"));
    }
    let (lookup, spellings) = (lookup(&labels), &reader.spellings);
    let position = |spelling: &super::labels::Spelling| {
        lookup
            .position(&spelling.text, spellings.decimal)
            .ok_or_else(|| {
                let cause = format!("the label {} is not in `{key}`", quoted(&spelling.text));
                header
                .at_cell(spelling.first_row, column, cause)
                .remedy(format!(
                    "correct the cell, or add the label in its place among {}; if it means that \
                     the value is unknown, add `missing: [{}]`",
                    listed(&levels.concat()),
                    yaml(&spelling.text)
                ))
            })
    };
    spellings.all.iter().map(position).collect()
}
