//! SPSS's .sav and .zsav files.

use std::io::BufReader;
use std::path::Path;

use ambers::{MissingSpec, SpssMetadata, Value};
use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{
    Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType,
};

use super::date::{MICROSECONDS_A_DAY, midnight};
use super::file::open_file;
use super::typed::Values;
use crate::fault::{InputError, limits};

const BATCH_ROWS: usize = 10_000;

pub fn read(path: &Path) -> Result<Vec<(String, Values)>, InputError> {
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
    limits::reserve(
        path,
        &mut Vec::new(),
        stated.unwrap_or(0),
        2 * metadata.number_columns,
    )?;
    let batch = scanner.collect_single().map_err(|e| damaged(&e))?;
    if stated.is_some_and(|rows| rows != batch.num_rows()) {
        return Err(damaged(&"it ends before its last row"));
    }
    let names = batch.schema_ref().fields().iter().map(|field| field.name());
    let column = |(name, cells): (&String, &arrow_array::ArrayRef)| {
        (name.clone(), values(name, cells, &metadata))
    };
    Ok(names.zip(batch.columns()).map(column).collect())
}

/// What the file declares to be missing, such as 99 for "no answer", is missing.
fn values(name: &str, cells: &dyn Array, metadata: &SpssMetadata) -> Values {
    let gaps = metadata
        .variable_missing_values
        .get(name)
        .map_or(&[][..], Vec::as_slice);
    if let Some(numbers) = cells.as_primitive_opt::<Float64Type>() {
        let is_known = |number: &f64| {
            !gaps.iter().any(|gap| match *gap {
                MissingSpec::Value(code) => code == *number,
                MissingSpec::Range { lo, hi } => (lo..=hi).contains(number),
                MissingSpec::StringValue(_) => false,
            })
        };
        let numbers = numbers
            .iter()
            .map(|cell| cell.filter(is_known).unwrap_or(f64::NAN));
        let labels = metadata
            .variable_value_labels
            .get(name)
            .into_iter()
            .flatten();
        Values::coded(
            numbers.collect(),
            labels.filter_map(|(code, label)| match code {
                Value::Numeric(code) if is_known(code) => Some((*code, label.clone())),
                _ => None,
            }),
        )
    } else if let Some(texts) = cells.as_string_view_opt() {
        let is_known = |text: &&str| {
            !gaps.iter().any(
                |gap| matches!(gap, MissingSpec::StringValue(code) if code.trim() == text.trim()),
            )
        };
        Values::Text(
            texts
                .iter()
                .map(|cell| cell.filter(is_known).map(str::to_owned))
                .collect(),
        )
    } else if let Some(days) = cells.as_primitive_opt::<Date32Type>() {
        Values::Timestamps(days.iter().map(|cell| cell.map(midnight)).collect())
    } else if let Some(instants) = cells.as_primitive_opt::<TimestampMicrosecondType>() {
        Values::Timestamps(instants.iter().collect())
    } else if let Some(spans) = cells.as_primitive_opt::<DurationMicrosecondType>() {
        Values::Durations(
            spans
                .iter()
                .map(|cell| cell.map_or(f64::NAN, |span| span as f64 / MICROSECONDS_A_DAY as f64))
                .collect(),
        )
    } else {
        Values::Unreadable(cells.data_type().to_string())
    }
}
