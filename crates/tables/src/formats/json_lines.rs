//! JSON Lines: an object on each line, whose keys are the columns.
//!
//! A first pass finds the keys and their types, since a line may leave out any key.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde_json::{Map, Value};

use super::declared::Declared;
use super::file::unreadable;
use super::header::{Header, Numbering};
use super::reading::Reading;
use super::table::Table;
use super::text::Text;
use crate::fault::{InputError, limits};
use crate::parse::Cell;

type Object = Map<String, Value>;

/// Also if it is one JSON document, so that `open` can say so.
pub fn starts_like_one(path: &Path, reading: &Reading) -> bool {
    let mut start = Vec::new();
    let read = Text::open(path, reading).map(|text| text.take(200).read_to_end(&mut start));
    start.retain(|byte| !byte.is_ascii_whitespace());
    read.is_ok() && matches!(start[..], [b'{', b'"', ..] | [b'[', b'{', b'"', ..])
}

pub fn open(path: &Path, reading: &Reading) -> Result<Table, InputError> {
    let (mut columns, mut rows) = (HashMap::new(), 0);
    let (mut names, mut types) = (Vec::new(), Vec::<Option<Declared>>::new());
    for_each_object(path, reading, |_, object| {
        for (key, value) in object {
            let column = *columns.entry(key).or_insert_with_key(|key| {
                names.push(key.trim().to_owned());
                types.push(None);
                names.len() - 1
            });
            types[column] = match (types[column].take(), value) {
                (known @ Some(Declared::Unreadable(_)), _) | (known, Value::Null) => known,
                (_, Value::Array(_)) => Some(Declared::Unreadable("List".into())),
                (_, Value::Object(_)) => Some(Declared::Unreadable("Struct".into())),
                (None | Some(Declared::Text), Value::String(_)) => Some(Declared::Text),
                _ => Some(Declared::Nothing),
            };
        }
        rows += 1;
        limits::check_width(path, rows, names.len())
    })?;
    let mut header = Header::new(path, names, Numbering::Lines, None);
    header.declared = Vec::from_iter(types.into_iter().map(|t| t.unwrap_or(Declared::Nothing)));
    let reading = reading.clone();
    Ok(Table::from_rows(header, move |header, visit| {
        for_each_object(&header.path, &reading, |line, object| {
            let mut cells = vec![Cell::EMPTY; header.names.len()];
            for (key, value) in &object {
                if let Some(&column) = columns.get(key) {
                    cells[column] = cell(value);
                }
            }
            visit(line, &cells)
        })
    }))
}

fn cell(value: &Value) -> Cell<'_> {
    match value {
        Value::String(text) => Cell::text(text),
        Value::Bool(flag) => Cell::Flag(*flag),
        Value::Number(number) => (number.as_i64().map(Cell::Integer))
            .or_else(|| number.as_f64().map(Cell::Real))
            .unwrap_or(Cell::EMPTY),
        Value::Null | Value::Array(_) | Value::Object(_) => Cell::EMPTY,
    }
}

fn for_each_object(
    path: &Path,
    reading: &Reading,
    mut visit: impl FnMut(usize, Object) -> Result<(), InputError>,
) -> Result<(), InputError> {
    for (line, number) in BufReader::new(Text::open(path, reading)?).lines().zip(1..) {
        let line = line.map_err(|error| unreadable(path, &error))?;
        if line.trim().is_empty() {
            continue;
        }
        let object = serde_json::from_str(&line).map_err(|error| {
            InputError::new(path, "the line is not one whole JSON object")
                .at(format!(
                    "line {number}, character {}",
                    error.column().max(1)
                ))
                .remedy(
                    "write an object on each line, with null for NaN, as pandas does with \
                     `to_json(path, orient=\"records\", lines=True)`",
                )
        })?;
        visit(number, object)?;
    }
    Ok(())
}
