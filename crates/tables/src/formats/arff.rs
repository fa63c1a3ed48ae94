//! WEKA's ARFF, dense and sparse, and KEEL's dialect of it.

use std::io::{BufRead, BufReader};
use std::path::Path;

use super::declared::Declared;
use super::delimited::wrong_length;
use super::file::unreadable;
use super::header::{Header, Numbering};
use super::reading::Reading;
use super::table::{Table, VisitRow};
use super::text::Text;
use crate::fault::{InputError, fold, quoted};
use crate::parse::Cell;
use crate::parse::{date, date_format};

type Line = Result<(usize, String), InputError>;

/// Trimmed and numbered, without blank lines and comments.
fn lines(path: &Path, reading: &Reading) -> Result<impl Iterator<Item = Line> + use<>, InputError> {
    let lines = BufReader::new(Text::open(path, reading)?).lines().zip(1..);
    let path = path.to_owned();
    Ok(
        lines.filter_map(move |(line, number)| match line.as_deref().map(str::trim) {
            Ok(text) if text.is_empty() || text.starts_with('%') => None,
            Ok(text) => Some(Ok((number, text.to_owned()))),
            Err(error) => Some(Err(unreadable(&path, error))),
        }),
    )
}

pub fn starts_like_one(path: &Path, reading: &Reading) -> bool {
    let first = lines(path, reading)
        .ok()
        .and_then(|mut lines| lines.next()?.ok());
    first.is_some_and(|(_, text)| fold(&text).starts_with("@relation"))
}

pub fn open(path: &Path, reading: &Reading) -> Result<Table, InputError> {
    let mut lines = lines(path, reading)?;
    // What a sparse row leaves out is 0, or the first of the declared values.
    let (mut names, mut declared, mut defaults) = (Vec::new(), Vec::new(), Vec::new());
    let mut formats = Vec::new();
    // KEEL names the columns that are to be used.
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    loop {
        let (number, line) = lines.next().ok_or_else(|| {
            InputError::new(path, "there is no @data line").remedy("put @data above the rows")
        })??;
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        let (name, kind) = field(rest, |c| c.is_whitespace() || c == '{').unwrap_or_default();
        match fold(keyword).as_str() {
            "@data" if !names.is_empty() => break,
            "@relation" => {}
            "@inputs" | "@input" => inputs.extend(values(rest).unwrap_or_default()),
            "@outputs" | "@output" => outputs.extend(values(rest).unwrap_or_default()),
            "@attribute" if !kind.is_empty() && fold(kind) != "relational" => {
                let listed = kind
                    .strip_prefix('{')
                    .and_then(|rest| Some(rest.rsplit_once('}')?.0));
                let listed = listed.map(|listed| values(listed).unwrap_or_default());
                names.push(name);
                defaults.push(
                    listed
                        .iter()
                        .flatten()
                        .next()
                        .map_or("0", String::as_str)
                        .to_owned(),
                );
                let format = date_format(kind);
                let otherwise = format
                    .as_ref()
                    .map_or(Declared::Nothing, |_| Declared::Date);
                declared.push(listed.map_or(otherwise, Declared::Categorical));
                formats.push(format);
            }
            _ => {
                return Err(
                    InputError::new(path, format!("cannot read {}", quoted(&line)))
                        .at(format!("line {number}"))
                        .remedy("above @data, declare each column as in `@attribute age numeric`"),
                );
            }
        }
    }
    let mut header = Header::new(path, names, Numbering::Lines, None);
    (header.declared, header.has_written_lists) = (declared, true);
    if !inputs.is_empty() {
        header.aside.fill(true);
        let used: Vec<_> = inputs
            .iter()
            .chain(&outputs)
            .filter_map(|name| header.position(name))
            .collect();
        used.into_iter()
            .for_each(|column| header.aside[column] = false);
    }
    let rows = move |header: &Header, visit: &mut VisitRow<'_>| {
        for line in lines {
            let (number, line) = line?;
            let (line, weight) = without_weight(without_comment(&line));
            if let Some(weight) = weight.filter(|&weight| weight != 1.0) {
                let cause =
                    format!("the row has the weight {weight}, and ARFF's own weights are not read");
                return Err(header
                    .at_row(number, cause)
                    .remedy("make the weights an attribute, and name it under `weight`"));
            }
            let values = match line.strip_prefix('{') {
                Some(entries) => sparse_row(entries, &defaults),
                None => values(line),
            };
            let values = values.ok_or_else(|| {
                header.at_row(number, "cannot read the row").remedy(
                    "close each quote, and write `1,'a b',2` or, in sparse form, `{0 1, 2 2}`",
                )
            })?;
            if values.len() != defaults.len() {
                return Err(wrong_length(header, number, values.len()));
            }
            let mut cells = Vec::with_capacity(values.len());
            for (column, (value, format)) in values.iter().zip(&formats).enumerate() {
                let cell = Cell::text(if value == "<null>" { "" } else { value });
                cells.push(match format.as_deref().filter(|_| !cell.is_missing()) {
                    None => cell,
                    format => date::instant(value.trim(), format)
                        .map(|(time, offset)| Cell::Instant(time, offset))
                        .ok_or_else(|| {
                            let cause = format!(
                                "{} is not a date in the attribute's format",
                                quoted(value)
                            );
                            header.at_cell(number, column, cause).remedy(
                                "correct the cell or the format, or write ? if the date is unknown",
                            )
                        })?,
                });
            }
            visit(number, &cells)?;
        }
        Ok(())
    };
    Ok(Table::from_rows(header, rows))
}

/// The `strftime` format of an attribute such as `date "yyyy-MM-dd"`.
fn date_format(kind: &str) -> Option<String> {
    let (word, rest) = kind.split_once(char::is_whitespace).unwrap_or((kind, ""));
    let (java, _) = field(rest, |c| c == '%').filter(|_| fold(word) == "date")?;
    let format = date_format::from_java(if java.is_empty() {
        "yyyy-MM-dd'T'HH:mm:ss"
    } else {
        &java
    });
    format.filter(|format| date_format::is_format(format))
}

/// The first value of `text`, without its quotes, and what follows. `None` for an open quote.
fn field(text: &str, ends: impl Fn(char) -> bool) -> Option<(String, &str)> {
    let text = text.trim_start();
    let Some(quote) = text.chars().next().filter(|c| "'\"".contains(*c)) else {
        let (value, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
        return Some((value.trim_end().to_owned(), rest.trim_start()));
    };
    let (mut value, mut characters) = (String::new(), text[1..].chars());
    loop {
        match characters.next()? {
            '\\' => value.push(match characters.next()? {
                'n' => '\n',
                't' => '\t',
                escaped => escaped,
            }),
            character if character == quote => {
                return Some((value, characters.as_str().trim_start()));
            }
            character => value.push(character),
        }
    }
}

/// Outside quotes, % starts a comment. But 50% with more values after it is a value.
fn without_comment(line: &str) -> &str {
    let (mut quote, mut previous) = (None, ',');
    for (at, character) in line.char_indices() {
        match (quote, character) {
            (Some(open), _) if character == open && previous != '\\' => quote = None,
            (None, '\'' | '"') if ", \t{".contains(previous) => quote = Some(character),
            (None, '%')
                if previous.is_whitespace()
                    || !line[at + 1..].trim_start().starts_with(',') && at + 1 < line.len() =>
            {
                return line[..at].trim_end();
            }
            _ => {}
        }
        previous = character;
    }
    line
}

/// A row may end in a weight, such as `,{2}`.
fn without_weight(line: &str) -> (&str, Option<f64>) {
    let parts = line
        .strip_suffix('}')
        .and_then(|rest| rest.rsplit_once('{'));
    match parts.and_then(|(row, weight)| Some((row.trim_end(), weight.trim().parse().ok()?))) {
        Some((row, weight)) => (
            row.strip_suffix(',').unwrap_or(row).trim_end(),
            Some(weight),
        ),
        None => (line, None),
    }
}

/// Separated by commas or tabs.
fn values(mut text: &str) -> Option<Vec<String>> {
    let mut values = Vec::new();
    loop {
        let (value, rest) = field(text, |c| c == ',' || c == '\t')?;
        values.push(value);
        let gap = &text[..text.len() - rest.len()];
        text = match rest.strip_prefix(',') {
            Some(rest) => rest,
            None if rest.is_empty() => return Some(values),
            None => gap.trim_end_matches(' ').ends_with('\t').then_some(rest)?,
        };
    }
}

fn sparse_row(mut text: &str, defaults: &[String]) -> Option<Vec<String>> {
    let mut values = defaults.to_vec();
    while text.trim_start() != "}" {
        let (column, rest) = field(text, char::is_whitespace)?;
        let (value, rest) = field(rest, |c| ",}".contains(c))?;
        *values.get_mut(column.parse::<usize>().ok()?)? = value;
        text = rest.strip_prefix(',').unwrap_or(rest);
    }
    Some(values)
}
