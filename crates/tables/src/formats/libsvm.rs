//! LIBSVM, SVMlight and LETOR: a label, an optional `qid:`, then `index:value` for what is not 0.
//!
//! A first pass finds the table's size, so that one too large is refused before any of it is held.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use super::file::empty;
use super::header::{Header, Numbering};
use super::indices::Indices;
use super::reading::Reading;
use super::sidecars::{self, WEIGHT};
use super::table::{Table, VisitRow};
use super::text::each_line;
use crate::fault::{InputError, limits, quoted};
use crate::parse::Cell;

const LABEL: &str = "label";
const QUERY: &str = "qid";
/// So many lines tell the format from space-separated text.
const SAMPLED_LINES: usize = 5;

/// What the first pass finds.
#[derive(Default)]
struct Outline {
    indices: Indices,
    /// From 1, unless there is a feature 0.
    features: Range<usize>,
    has_qid: bool,
    /// The first and the last `qid:`, if they merely count the queries.
    counting: Option<(usize, usize)>,
    weights: Option<Vec<f64>>,
    /// The sizes of the queries, from a file beside this one.
    sizes: Option<Vec<usize>>,
}

pub fn starts_like_one(path: &Path, reading: &Reading) -> bool {
    let (mut lines, mut pairs, mut fits) = (0, 0, true);
    let read = each_line(path, reading, |_, line| {
        for (position, field) in line.split_ascii_whitespace().enumerate() {
            let is_pair = entry(field).is_some() || field.starts_with("qid:");
            pairs += usize::from(is_pair);
            fits &= is_pair || (position == 0 && field.parse::<f64>().is_ok());
        }
        lines += 1;
        Ok(fits && lines < SAMPLED_LINES)
    });
    read.is_ok() && fits && pairs > 0
}

/// The index of `12:0.5`, and what follows its colon.
#[inline]
fn index_of(field: &str) -> Option<(usize, &str)> {
    let mut index = 0usize;
    for (position, byte) in field.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => {
                index = index
                    .saturating_mul(10)
                    .saturating_add((byte - b'0').into())
            }
            b':' if position > 0 => return Some((index, &field[position + 1..])),
            _ => break,
        }
    }
    None
}

#[inline]
fn entry(field: &str) -> Option<(usize, f64)> {
    let (index, value) = index_of(field)?;
    Some((index, value.parse().ok()?))
}

/// The table has every feature among `expected` too, since a file need not mention them all,
/// and the weights if they are among them.
pub fn open(path: &Path, reading: &Reading, expected: &[&str]) -> Result<Table, InputError> {
    let outline = outline(path, reading, expected)?;
    let has_queries = outline.has_qid || outline.sizes.is_some();
    let leading = [LABEL, QUERY]
        .into_iter()
        .take(1 + usize::from(has_queries));
    let leading = leading.chain(outline.weights.as_ref().map(|_| WEIGHT));
    let features = outline.features.clone().map(|index| format!("f{index}"));
    let names = leading.map(str::to_owned).chain(features).collect();
    let mut header = Header::new(path, names, Numbering::Lines, None);
    header.is_sparse = true;
    header.indices = Some(outline.indices);
    let counted = outline.sizes.as_ref().map(Vec::len);
    header.counted_queries = counted
        .or(outline.counting.map(|(_, last)| last))
        .unwrap_or(0);
    let first = header.names.len() - outline.features.len();
    header.aside[1..first].fill(true);
    let reading = reading.clone();
    let rows =
        move |header: &Header, visit: &mut VisitRow<'_>| outline.visit(header, &reading, visit);
    Ok(Table::from_rows(header, rows))
}

fn outline(path: &Path, reading: &Reading, expected: &[&str]) -> Result<Outline, InputError> {
    let mut outline = Outline {
        features: 1..1,
        ..Outline::default()
    };
    let widen = |features: &mut Range<usize>, index: usize| {
        *features = features.start.min(index)..features.end.max(index.saturating_add(1));
    };
    let named = expected
        .iter()
        .filter_map(|name| name.strip_prefix('f')?.parse().ok());
    named.for_each(|index| widen(&mut outline.features, index));
    let mut queries = Some(BTreeSet::new());
    each_line(path, reading, |_, line| {
        let mut fields = line.split_ascii_whitespace().skip(1).peekable();
        if let Some(query) = fields.peek().and_then(|field| field.strip_prefix("qid:")) {
            outline.has_qid = true;
            match (query.parse::<u32>(), &mut queries) {
                (Ok(query), Some(queries)) => drop(queries.insert(query as usize)),
                _ => queries = None,
            }
        }
        let Outline {
            indices, features, ..
        } = &mut outline;
        for (index, _) in fields.filter_map(index_of) {
            widen(features, index);
            indices.rows_with_zero += usize::from(index == 0);
            indices.last = indices.last.max(index);
        }
        indices.rows += 1;
        limits::check_width(path, indices.rows, features.len())?;
        Ok(true)
    })?;
    let rows = outline.indices.rows;
    if rows == 0 {
        return Err(empty(path));
    } else if !outline.has_qid {
        outline.sizes = sidecars::query_sizes(path, reading, rows)?;
    }
    outline.counting = queries.and_then(|queries| {
        let (&first, &last) = queries.first().zip(queries.last())?;
        (first <= 1 && last - first + 1 == queries.len()).then_some((first, last))
    });
    if expected.contains(&WEIGHT) {
        outline.weights = Some(sidecars::weights(path, reading, rows)?);
    }
    Ok(outline)
}

impl Outline {
    fn visit(
        &self,
        header: &Header,
        reading: &Reading,
        visit: &mut VisitRow<'_>,
    ) -> Result<(), InputError> {
        const FORM: &str = "write each line as in `2 qid:7 1:0.5 4:-3 # a comment`";
        let first = header.names.len() - self.features.len();
        // The numbers go on through a `test` file, whose queries are others.
        let numbered = self
            .sizes
            .iter()
            .flatten()
            .zip(1 + reading.earlier_queries..);
        let mut queries = numbered.flat_map(|(&size, query)| std::iter::repeat_n(query, size));
        let starts_again = self.counting.filter(|_| reading.earlier_queries > 0);
        let mut weights = self.weights.iter().flatten();
        let mut given_on = vec![0; header.names.len()];
        each_line(&header.path, reading, |number, line| {
            let refuse = |cause: String| header.at_row(number, cause).remedy(FORM);
            let mut cells = vec![Cell::Real(0.0); header.names.len()];
            let mut fields = line.split_ascii_whitespace();
            let label = fields.next().filter(|label| !label.contains([':', ',']));
            cells[0] = Cell::Text(
                label.ok_or_else(|| refuse("the line does not start with one label".into()))?,
            );
            if self.has_qid {
                let query = fields.next().and_then(|field| field.strip_prefix("qid:"));
                let query =
                    query.ok_or_else(|| refuse("the line has no qid:, and others have".into()))?;
                cells[1] = match starts_again.zip(query.parse::<usize>().ok()) {
                    Some(((first, _), own)) => {
                        Cell::Integer((own + 1 + reading.earlier_queries - first) as i64)
                    }
                    None => Cell::Text(query),
                };
            } else if let Some(query) = queries.next() {
                cells[1] = Cell::Integer(query as i64);
            }
            if let Some(&weight) = weights.next() {
                cells[first - 1] = Cell::Real(weight);
            }
            for field in fields {
                let known = index_of(field).filter(|(index, _)| self.features.contains(index));
                let (index, value) =
                    known.ok_or_else(|| refuse(format!("{} is not INDEX:VALUE", quoted(field))))?;
                let column = first + index - self.features.start;
                if std::mem::replace(&mut given_on[column], number) == number {
                    return Err(refuse(format!("feature {index} is given twice")));
                }
                cells[column] = match value.parse() {
                    Ok(value) => Cell::Real(value),
                    // LETOR writes NULL.
                    Err(_) if !value.is_empty() && Cell::Text(value).is_missing() => Cell::EMPTY,
                    Err(_) => return Err(refuse(format!("{} has no number", quoted(field)))),
                };
            }
            visit(number, &cells).map(|()| true)
        })
    }
}
