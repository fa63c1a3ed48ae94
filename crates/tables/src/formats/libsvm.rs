//! LIBSVM, SVMlight and LETOR: a label, an optional `qid:`, then `index:value` for what is not 0.
//!
//! A first pass finds the table's size, so that one too large is refused before any of it is held.

use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::cell::Cell;
use super::file::{empty, unreadable};
use super::header::{Header, Numbering};
use super::reading::Reading;
use super::table::{Table, Visit};
use super::text::Text;
use crate::fault::{InputError, counted, limits, quoted};

const LABEL: &str = "label";
const QUERY: &str = "qid";
/// So many lines tell the format from space-separated text.
const SAMPLED_LINES: usize = 5;

/// What the first pass finds.
#[derive(Default)]
struct Outline {
    rows: usize,
    /// From 1, unless there is a feature 0.
    features: Range<usize>,
    has_qid: bool,
    /// The sizes of the queries, from a file beside this one.
    sizes: Option<Vec<usize>>,
}

/// Calls `step` with the number and the content of each line that has any, until it gives false.
fn each_line(
    path: &Path,
    reading: &Reading,
    mut step: impl FnMut(usize, &str) -> Result<bool, InputError>,
) -> Result<(), InputError> {
    let mut text = BufReader::with_capacity(1 << 16, Text::open(path, reading)?);
    let mut line = String::new();
    for number in 1.. {
        line.clear();
        if text
            .read_line(&mut line)
            .map_err(|e| unreadable(path, &e))?
            == 0
        {
            break;
        }
        let comment = memchr::memchr(b'#', line.as_bytes());
        let content = line[..comment.unwrap_or(line.len())].trim();
        if !content.is_empty() && !step(number, content)? {
            break;
        }
    }
    Ok(())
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

/// The table has every feature among `expected` too, since a file need not mention them all.
pub fn open(path: &Path, reading: &Reading, expected: &[&str]) -> Result<Table, InputError> {
    let outline = outline(path, reading, expected)?;
    let has_queries = outline.has_qid || outline.sizes.is_some();
    let leading = [LABEL, QUERY]
        .into_iter()
        .take(1 + usize::from(has_queries));
    let features = outline.features.clone().map(|index| format!("f{index}"));
    let names = leading.map(str::to_owned).chain(features).collect();
    let mut header = Header::new(path, names, Numbering::Lines, None);
    header.is_sparse = true;
    header.counted_queries = outline.sizes.as_ref().map_or(0, Vec::len);
    if has_queries {
        header.aside[1] = true;
    }
    let reading = reading.clone();
    let rows = move |header: &Header, visit: &mut Visit<'_>| outline.visit(header, &reading, visit);
    Ok(Table {
        header,
        rows: Box::new(rows),
    })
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
    each_line(path, reading, |_, line| {
        let mut fields = line.split_ascii_whitespace().skip(1).peekable();
        outline.has_qid |= fields.peek().is_some_and(|field| field.starts_with("qid:"));
        (fields.filter_map(index_of)).for_each(|(index, _)| widen(&mut outline.features, index));
        outline.rows += 1;
        limits::check_width(path, outline.rows, outline.features.len())?;
        Ok(true)
    })?;
    if outline.rows == 0 {
        return Err(empty(path));
    } else if !outline.has_qid {
        outline.sizes = query_sizes(path, reading, outline.rows)?;
    }
    Ok(outline)
}

/// From LightGBM's file beside the data, if there is one.
fn query_sizes(
    data: &Path,
    reading: &Reading,
    rows: usize,
) -> Result<Option<Vec<usize>>, InputError> {
    let (path, mut sizes) = (query_file(data), Vec::<usize>::new());
    if !path.exists() {
        return Ok(None);
    }
    const REMEDY: &str = "write the number of rows of each query, in order, one on each line";
    each_line(&path, reading, |number, line| {
        sizes.push(line.parse().map_err(|_| {
            let error = InputError::new(
                &path,
                format!("{} is not the size of a query", quoted(line)),
            );
            error.at(format!("line {number}")).remedy(REMEDY)
        })?);
        Ok(true)
    })?;
    let total = sizes.iter().copied().fold(0, usize::saturating_add);
    if total != rows {
        let cause = format!(
            "the sizes add up to {total}, and the data has {}",
            counted(rows, "row")
        );
        return Err(InputError::new(path, cause).remedy(REMEDY));
    }
    Ok(Some(sizes))
}

pub fn query_file(data: &Path) -> PathBuf {
    data.with_added_extension("query")
}

impl Outline {
    fn visit(
        &self,
        header: &Header,
        reading: &Reading,
        visit: &mut Visit<'_>,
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
                cells[1] = Cell::Text(
                    query.ok_or_else(|| refuse("the line has no qid:, and others have".into()))?,
                );
            } else if let Some(query) = queries.next() {
                cells[1] = Cell::Integer(query as i64);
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
