//! Rows of questions or units between a table's names and its data, as survey tools write them.

use std::collections::HashMap;

use super::header::{Further, Header};
use super::table::VisitRow;
use crate::fault::{InputError, fold, quoted};
use crate::parse::Cell;
use crate::parse::{date, number};

/// A header may go on for this many rows below its names.
const MOST: usize = 2;
/// Fewer rows cannot show what a column usually holds.
const FEWEST_ROWS: usize = 8;
/// How rarely a column of numbers has a word in its first row.
const WORD_AMONG_NUMBERS: f64 = 0.003;
/// What SurveyMonkey puts under a question that has one column.
pub const RESPONSES: [&str; 2] = ["Response", "Open-Ended Response"];

/// `below` has the first rows under the `names`.
pub fn find(names: &[String], below: &[Vec<String>]) -> Further {
    // Qualtrics ends its header so.
    let has_ids = |row: &Vec<String>| row.iter().any(|cell| cell.contains("\"ImportId\""));
    if let Some(last) = below.iter().take(MOST).position(has_ids) {
        return Further {
            rows: last + 1,
            is_open: false,
        };
    }
    let mut further = Further::default();
    for (at, row) in below.iter().take(MOST).enumerate() {
        let mut beside_next = row.iter().zip(below.get(at + 1).into_iter().flatten());
        if beside_next.any(|(cell, next)| cell == next && !cell.is_empty()) {
            break;
        }
        let Some(chance) = chance_as_data(row, below.get(MOST..).unwrap_or_default()) else {
            break;
        };
        let filled = || row.iter().zip(names).filter(|(cell, _)| !cell.is_empty());
        let are_titles =
            2 * filled().filter(|(cell, name)| is_title(cell, name)).count() > filled().count();
        if are_titles && chance < 1e-4 {
            further.rows += 1;
        } else {
            further.is_open = chance < if are_titles { 1e-2 } else { 1e-4 };
            break;
        }
    }
    further
}

/// A question, the name again, or what SurveyMonkey puts under a question.
pub fn is_title(cell: &str, name: &str) -> bool {
    let letters = |text: &str| fold(text).replace(|c: char| !c.is_alphanumeric(), "");
    cell.ends_with(['?', '？', ':'])
        || RESPONSES.contains(&cell)
        || cell.split_whitespace().nth(4).is_some()
        || letters(cell) == letters(name)
}

/// How likely a row of data is to be as unlike the `rest` as this one is, by Good and Turing's
/// estimate. `None` if any of its cells is a number, or recurs below.
fn chance_as_data(row: &[String], rest: &[Vec<String>]) -> Option<f64> {
    let is_value = |cell: &str| {
        number::value(cell)
            .or_else(|| date::read_iso(cell))
            .is_some()
    };
    let is_filled = |cell: &&String| !Cell::Text(cell).is_missing() && !Cell::Text(cell).is_dot();
    let (mut chance, mut unusual) = (1.0, 0);
    for (column, cell) in row.iter().enumerate().filter(|(_, cell)| is_filled(cell)) {
        let mut counts = HashMap::<&str, usize>::new();
        let others = rest
            .iter()
            .filter_map(|other| other.get(column))
            .filter(is_filled);
        others.for_each(|other| *counts.entry(other).or_default() += 1);
        if is_value(cell) || counts.contains_key(cell.as_str()) {
            return None;
        }
        let (cells, singles) = (
            counts.values().sum::<usize>(),
            counts.values().filter(|&&count| count == 1).count(),
        );
        let own = match counts.keys().all(|other| is_value(other)) {
            _ if cells < FEWEST_ROWS => 1.0,
            true => WORD_AMONG_NUMBERS,
            false => (singles + 1) as f64 / (cells + 1) as f64,
        };
        (chance, unusual) = (chance * own, unusual + usize::from(own < 0.25));
    }
    (unusual > 1).then_some(chance)
}

/// Keeps the rows that are part of the header from `visit`.
pub fn skip<'a>(
    header: &'a Header,
    visit: &'a mut VisitRow<'_>,
) -> impl FnMut(usize, &[Cell<'_>]) -> Result<(), InputError> {
    let mut left = header.further;
    move |row, cells| {
        if left == Further::default() {
            return visit(row, cells);
        }
        match cells.iter().find(|cell| !cell.is_empty()) {
            Some(cell) if left.rows == 0 => {
                let cause = format!(
                    "the row that starts with {} is like no other, and seems to be a further header row",
                    quoted(&cell.spelling())
                );
                let error = header.at_row(row, cause);
                Err(error.remedy("delete it; if it is a row of data, move it further down"))
            }
            filled => {
                left.rows -= usize::from(filled.is_some());
                Ok(())
            }
        }
    }
}
