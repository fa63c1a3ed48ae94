//! What a fit by maximum likelihood does with rows that lack a cell.

use super::cautions::quoted;
use crate::contract::{Training, Unsupported};
use crate::data::Dataset;

/// Whether a row lacks a cell of one of the table's own columns. A word among numbers, such as
/// "none", leaves the number empty, and is an answer.
fn is_missing(data: &Dataset, row: usize, positions: &[usize]) -> bool {
    (positions.iter()).all(|&at| data.frame.cells[(row, at)].is_nan())
        || matches!(positions, &[number, word] if data.frame.cells[(row, number)].is_nan()
            && data.frame.cells[(row, word)] == 0.0)
}

/// The columns that some training row lacks, and their names. One with a single value, such as a
/// box that is ticked or blank, would lose its other rows and say nothing about the rest.
fn incomplete_columns(training: &Training) -> Option<(Vec<Vec<usize>>, String)> {
    let (data, frame) = (training.data, &training.data.frame);
    let mut columns = data.conventions.by_source(&frame.columns);
    columns.retain(|positions| {
        let rows = || training.rows.iter();
        let cells = rows().map(|&row| frame.cells[(row, positions[0])]);
        let mut known = cells.filter(|cell| !cell.is_nan());
        let first = known.next();
        rows().any(|&row| is_missing(data, row, positions)) && known.any(|cell| Some(cell) != first)
    });
    let names = quoted(columns.iter().map(|own| &*frame.columns[own[0]].name))?;
    Some((columns, names))
}

/// The complete training rows, and a warning about the others.
pub fn dropped(training: &Training) -> Result<(Vec<usize>, Option<String>), Unsupported> {
    let (data, mut rows) = (training.data, training.rows.to_vec());
    let Some((columns, names)) = incomplete_columns(training) else {
        return Ok((rows, None));
    };
    rows.retain(|&row| !(columns.iter()).any(|positions| is_missing(data, row, positions)));
    let ranks = &data.targets[0].values;
    if rows.iter().all(|&row| ranks[row] == ranks[rows[0]]) {
        return Err(Unsupported::new(
            format!("the rows that have a cell in each of {names} are none, or all of one rank"),
            "drop the emptiest columns, or add `incomplete: fill`",
        ));
    }
    // The fits of an experiment give no count, so that they all say the same.
    let count = match training.test_rows {
        [] => format!(
            "{} of {} rows",
            training.rows.len() - rows.len(),
            training.rows.len()
        ),
        _ => "rows".to_owned(),
    };
    let note =
        format!("left out {count} for a missing cell in {names}; `incomplete: fill` keeps them");
    Ok((rows, Some(note)))
}

/// A warning about the filled cells, for a model that is kept.
pub fn filled(training: &Training) -> Option<String> {
    let (_, names) = incomplete_columns(training).filter(|_| training.test_rows.is_empty())?;
    Some(format!(
        "missing cells in {names} were filled, a number by the mean and a category as (missing); \
         the estimates and their errors take them as known"
    ))
}
