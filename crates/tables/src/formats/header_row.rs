//! Telling the header from a title or notes above it.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::header::COMMENT;
use super::spanning_header;
use crate::fault::{fold, nearest};
use crate::parse::number;

/// The header must be among this many first rows, blank ones aside.
pub const SEARCHED_ROWS: usize = 100;

/// How much a row looks like the header. Each field counts for more than all those after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HeaderScore {
    pub expected_names: usize,
    has_several_names: bool,
    /// So that a misspelt target is held against the true header.
    nearly_has_first_name: bool,
    fits_the_rows_below: bool,
    words: usize,
    earliness: Reverse<usize>,
}

impl HeaderScore {
    /// The part that can be compared between two ways of splitting the same lines.
    pub fn across_separators(self) -> impl Ord {
        (
            self.expected_names,
            self.has_several_names,
            self.nearly_has_first_name,
            self.fits_the_rows_below,
        )
    }
}

/// The position of the row that looks most like the header.
pub fn find(rows: &[Vec<String>], expected: &[&str]) -> Option<(usize, HeaderScore)> {
    let first = expected.first();
    let expected: HashSet<_> = expected.iter().map(|name| fold(name.trim())).collect();
    let score = |(index, row): (usize, &Vec<String>)| {
        let below = &rows[index + 1..];
        let joined = spanning_header::join(row, below);
        let row = joined.as_ref().map_or(row, |(names, _)| names);
        let names: HashSet<_> = row
            .iter()
            .filter(|n| !n.is_empty())
            .map(|n| fold(n))
            .map(|n| {
                n.strip_prefix(COMMENT)
                    .filter(|n| expected.contains(*n))
                    .map_or(n.clone(), str::to_owned)
            })
            .collect();
        let fitting = below
            .iter()
            .filter(|other| other.len() == row.len() || used_width(other) == used_width(row));
        let score = HeaderScore {
            expected_names: names.intersection(&expected).count(),
            has_several_names: names.len() > 1,
            nearly_has_first_name: first
                .and_then(|name| nearest(name, row.iter().map(String::as_str)))
                .is_some(),
            fits_the_rows_below: 2 * fitting.count() > below.len(),
            words: names
                .iter()
                .filter(|name| number::value(name).is_none())
                .count(),
            earliness: Reverse(index),
        };
        (index, score)
    };
    rows.iter()
        .enumerate()
        .map(score)
        .max_by_key(|found| found.1)
}

/// The length without the empty cells at the end.
pub fn used_width(row: &[String]) -> usize {
    row.iter()
        .rposition(|cell| !cell.is_empty())
        .map_or(0, |last| last + 1)
}
