//! WEKA's ARFF, dense and sparse, and KEEL's dialect of it.

use std::io::{BufRead, BufReader};
use std::path::Path;

use super::delimited::wrong_length;
use super::header::Numbering;
use super::text::Text;
use super::{Cell, Declared, Header, Reading, Table, Visit, unreadable};
use crate::io::InputError;
use crate::io::words::{fold, quoted};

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
    loop {
        let (number, line) = lines.next().ok_or_else(|| {
            InputError::new(path, "there is no @data line").remedy("put @data above the rows")
        })??;
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        let (name, kind) = field(rest, |c| c.is_whitespace() || c == '{').unwrap_or_default();
        match fold(keyword).as_str() {
            "@data" if !names.is_empty() => break,
            "@relation" | "@inputs" | "@input" | "@outputs" | "@output" => {}
            "@attribute" if !kind.is_empty() && fold(kind) != "relational" => {
                let first = kind
                    .strip_prefix('{')
                    .and_then(|v| field(v, |c| ",}".contains(c)));
                names.push(name);
                declared.push(if first.is_some() {
                    Declared::Categorical
                } else {
                    Declared::Nothing
                });
                defaults.push(first.map_or_else(|| "0".to_owned(), |(value, _)| value));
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
    let mut header = Header::new(path, names, Numbering::Lines, None)?;
    header.declared = declared;
    let rows = move |header: &Header, visit: &mut Visit<'_>| {
        for line in lines {
            let (number, line) = line?;
            let values = match line.strip_prefix('{') {
                Some(entries) => sparse_row(entries, &defaults),
                None => dense_row(&line),
            };
            let values = values.ok_or_else(|| {
                header.at_row(number, "cannot read the row").remedy(
                    "close each quote, and write `1,'a b',2` or, in sparse form, `{0 1, 2 2}`",
                )
            })?;
            if values.len() != defaults.len() {
                return Err(wrong_length(header, number, values.len()));
            }
            let cells: Vec<_> = values.iter().map(|value| Cell::text(value)).collect();
            visit(number, &cells)?;
        }
        Ok(())
    };
    Ok(Table {
        header,
        rows: Box::new(rows),
    })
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

fn dense_row(mut text: &str) -> Option<Vec<String>> {
    let mut values = Vec::new();
    loop {
        let (value, rest) = field(text, |c| c == ',')?;
        // A comment may follow the last value.
        let comment = value
            .find(" %")
            .filter(|_| !text.trim_start().starts_with(['\'', '"']));
        values.push(value[..comment.unwrap_or(value.len())].to_owned());
        if comment.is_some() || rest.is_empty() || rest.starts_with('%') {
            return Some(values);
        }
        text = rest.strip_prefix(',')?;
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
