//! Labels in an order that is given: a target's `levels`, or an `ordered` feature.

use std::collections::HashSet;

use crate::column::RawColumn;
use crate::fault::{InputError, listed, quoted, yaml};
use crate::formats::Header;
use crate::parse::Cell;
use crate::schema::apply::lookup_of_levels;
use crate::schema::{ColumnKind, Level};

pub fn names(levels: &[Level]) -> Vec<String> {
    levels.iter().map(|level| level.join("+")).collect()
}

/// An empty label is a missing cell.
pub fn of_labels(labels: &[String]) -> Vec<Level> {
    let named = labels.iter().filter(|label| !label.trim().is_empty());
    named.map(|label| vec![label.clone()]).collect()
}

/// The kind, if the `levels` are sound and hold every label of the column. `key` is the spec's.
pub fn checked(
    header: &Header,
    raw: &RawColumn,
    levels: &[Level],
    key: &str,
) -> Result<ColumnKind, InputError> {
    // As the column's cells spell them, such as a code by its name.
    let label = |text: &String| raw.label(header, Cell::text(text)).into_owned();
    let labels = Vec::from_iter(
        levels
            .iter()
            .map(|level| Vec::from_iter(level.iter().map(label))),
    );
    let mut seen = HashSet::new();
    for (written, label) in levels.iter().flatten().zip(labels.iter().flatten()) {
        let fault = match seen.insert(label) {
            _ if Cell::text(written).is_missing() && raw.is_missing(Cell::text(written)) => {
                "marks a missing cell, so it cannot be in"
            }
            false => "stands twice in",
            true => continue,
        };
        let cause = format!("{} {fault} `{key}`", quoted(written.trim()));
        return Err(header
            .at_column(raw.index, cause)
            .remedy("list each true label once"));
    }
    let (lookup, mut spellings) = (lookup_of_levels(&labels), raw.spellings.all.iter());
    if let Some(stray) =
        spellings.find(|one| lookup.position(&one.text, raw.spellings.decimal).is_none())
    {
        let cause = format!("the label {} is not in `{key}`", quoted(&stray.text));
        return Err(header.at_cell(stray.first_row, raw.index, cause).remedy(format!(
            "correct the cell, or add the label in its place among {}; if it means that the value \
             is unknown, add `missing: [{}]`",
            listed(&levels.concat()),
            yaml(&stray.text)
        )));
    }
    Ok(ColumnKind::Ordered(labels))
}
