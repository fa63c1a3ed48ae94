//! SPSS's .sav and .zsav files.

use std::borrow::Cow;
use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use ambers::{MissingSpec, SpssMetadata, Value};
use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{
    Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType,
};
use encoding_rs::Encoding;
use polars::prelude::Column;

use super::builder::{nulls, to_column};
use super::declared::{Declared, Measure};
use super::file::open_file;
use super::frame::NamedFrame;
use super::reading::Reading;
use super::table::Table;
use super::text::named_encoding;
use crate::fault::{InputError, limits};
use crate::parse::Cell;
use crate::parse::date::{MICROSECONDS_A_DAY, midnight};

const BATCH_ROWS: usize = 10_000;

pub fn open(path: &Path, reading: &Reading) -> Result<Table, InputError> {
    let damaged = |error: &dyn std::fmt::Display| {
        InputError::new(path, format!("cannot read it as an SPSS file: {error}"))
            .remedy("save it again, or export it as CSV")
    };
    let file = BufReader::new(open_file(path)?);
    let mut scanner = ambers::scan_sav_from_reader(file, BATCH_ROWS).map_err(|e| damaged(&e))?;
    let metadata = scanner.metadata().clone();
    let stated = metadata
        .number_rows
        .and_then(|rows| usize::try_from(rows).ok());
    limits::check_memory(path, stated.unwrap_or(0), 2 * metadata.number_columns)?;
    let batch = scanner.collect_single().map_err(|e| damaged(&e))?;
    if stated.is_some_and(|rows| rows != batch.num_rows()) {
        return Err(damaged(&"it ends before its last row"));
    }
    let assumed = Encoding::for_label(metadata.file_encoding.as_bytes());
    let recoding = (assumed.zip(named_encoding(path, reading)?))
        .filter(|(assumed, _)| assumed.is_single_byte() && !reading.as_format_3);
    let names = batch.schema_ref().fields().iter().map(|field| field.name());
    let column = |(name, cells): (&String, &arrow_array::ArrayRef)| {
        let (declared, cells) = convert(name, cells, &metadata, recoding, reading);
        (recoded(name, recoding).into_owned(), declared, cells)
    };
    let columns = names.clone().zip(batch.columns()).map(column);
    let mut table = Arc::new(NamedFrame::from_columns(path, columns.collect())).open();
    let weight = metadata.weight_variable.as_ref();
    table.header.weight = names.into_iter().position(|name| Some(name) == weight);
    if let Some(column) = table.header.weight {
        table.header.aside[column] = true;
    }
    Ok(table)
}

/// The encoding that the texts were decoded in, and the one that the spec names. An old file names
/// none, and is then decoded as windows-1252, which loses no byte.
type Recoding = Option<(&'static Encoding, &'static Encoding)>;

fn recoded(text: &str, recoding: Recoding) -> Cow<'_, str> {
    match recoding {
        Some((assumed, named)) if !text.is_ascii() => {
            let bytes = assumed.encode(text).0;
            named
                .decode_without_bom_handling(&bytes)
                .0
                .into_owned()
                .into()
        }
        _ => text.into(),
    }
}

/// What the file declares to be missing, such as 99 for "no answer", is missing.
fn convert(
    name: &str,
    cells: &dyn Array,
    metadata: &SpssMetadata,
    recoding: Recoding,
    reading: &Reading,
) -> (Declared, Column) {
    let measure = match metadata.variable_measures.get(name) {
        Some(ambers::Measure::Scale) => Some(Measure::Scale),
        Some(ambers::Measure::Ordinal) => Some(Measure::Ordinal),
        Some(ambers::Measure::Nominal) => Some(Measure::Nominal),
        Some(ambers::Measure::Unknown) | None => None,
    };
    let labels = metadata
        .variable_value_labels
        .get(name)
        .into_iter()
        .flatten();
    let labels = labels.map(|(code, label)| (code, recoded(label, recoding).into_owned()));
    let codes = metadata
        .variable_missing_values
        .get(name)
        .map_or(&[][..], Vec::as_slice);
    if let Some(numbers) = cells.as_primitive_opt::<Float64Type>() {
        let is_known = |number: &f64| {
            !codes.iter().any(|missing| match *missing {
                MissingSpec::Value(code) => code == *number,
                MissingSpec::Range { lo, hi } => (lo..=hi).contains(number),
                MissingSpec::StringValue(_) => false,
            })
        };
        let numbers = numbers
            .iter()
            .map(|cell| cell.filter(is_known).unwrap_or(f64::NAN))
            .collect::<Vec<_>>();
        let declared = Declared::coded(
            &numbers,
            labels.filter_map(|(code, label)| match code {
                Value::Numeric(code) if is_known(code) => Some((*code, label)),
                _ => None,
            }),
            measure,
        );
        (declared, to_column(numbers.into_iter().map(Cell::Real)))
    } else if let Some(texts) = cells.as_string_view_opt() {
        let is_known = |text: &&str| {
            !codes.iter().any(
                |missing| matches!(missing, MissingSpec::StringValue(code) if code.trim() == text.trim()),
            )
        };
        let texts = texts
            .iter()
            .map(|cell| cell.filter(is_known).unwrap_or_default());
        let texts = Vec::from_iter(texts.map(|text| recoded(text, recoding)));
        let labels = labels.filter_map(|(code, label)| match code {
            Value::String(code) if is_known(&code.as_str()) && !reading.as_format_3 => {
                Some((recoded(code.trim(), recoding).into_owned(), label))
            }
            _ => None,
        });
        let declared = Declared::coded_text(
            texts.iter().map(|text| text.trim()),
            labels.collect(),
            measure,
        );
        (
            declared,
            to_column(texts.iter().map(|text| Cell::Text(text))),
        )
    } else if let Some(days) = cells.as_primitive_opt::<Date32Type>() {
        (
            Declared::Date,
            column(days, |day| Cell::Instant(midnight(day), 0)),
        )
    } else if let Some(instants) = cells.as_primitive_opt::<TimestampMicrosecondType>() {
        (
            Declared::Date,
            column(instants, |time| Cell::Instant(time, 0)),
        )
    } else if let Some(spans) = cells.as_primitive_opt::<DurationMicrosecondType>() {
        let days = |span| Cell::Real(span as f64 / MICROSECONDS_A_DAY as f64);
        (Declared::Duration, column(spans, days))
    } else {
        (
            Declared::Unreadable(cells.data_type().to_string()),
            nulls(cells.len()),
        )
    }
}

fn column<'a, T>(
    values: impl IntoIterator<Item = Option<T>>,
    cell: impl Fn(T) -> Cell<'a>,
) -> Column {
    to_column(
        values
            .into_iter()
            .map(|value| value.map_or(Cell::EMPTY, &cell)),
    )
}
