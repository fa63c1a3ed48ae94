//! Stata's .dta files.

use std::path::Path;

use chrono::NaiveDate;
use dta::stata::dta::dta_error::DtaError;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::long_string_table::LongStringTable;
use dta::stata::dta::value::Value;
use dta::stata::dta::value_label_table::ValueLabelTable;
use dta::stata::dta::variable::Variable;
use dta::stata::dta::variable_type::VariableType;
use polars::prelude::Column;

use super::builder::to_column;
use super::declared::Declared;
use super::file::unpacked;
use super::frame::NamedFrame;
use super::reading::Reading;
use super::text::named_encoding;
use crate::fault::{InputError, limits};
use crate::parse::Cell;
use crate::parse::date::{MICROSECONDS_A_DAY, midnight};

/// Stata counts from 1960, which is this many microseconds before 1970.
const EPOCH: f64 = 3653.0 * DAY;
const DAY: f64 = MICROSECONDS_A_DAY as f64;

pub fn read(path: &Path, reading: &Reading) -> Result<NamedFrame, InputError> {
    let damaged = |error: DtaError| {
        InputError::new(path, format!("cannot read it as a Stata file: {error}"))
            .remedy("save it again, or export it as CSV")
    };
    // Before format 118, a file does not name its encoding.
    let encoding = named_encoding(path, reading)?;
    let schema = (encoding
        .into_iter()
        .fold(DtaReader::new(), DtaReader::encoding))
    .from_reader(unpacked(path)?)
    .read_header()
    .map_err(damaged)?;
    let (rows, width) = (
        schema.header().observation_count(),
        schema.header().variable_count(),
    );
    limits::check_memory(path, rows as usize, width as usize)?;
    let read = || {
        let mut notes = schema.read_schema()?;
        notes.skip_to_end()?;
        let mut records = notes.into_record_reader()?;
        let (variables, encoding) = (records.schema().variables().to_vec(), records.encoding());
        let mut columns = vec![(Vec::new(), Vec::new()); variables.len()];
        let mut references = Vec::new();
        while let Some(record) = records.read_record()? {
            for (column, (value, (numbers, texts))) in
                record.values().iter().zip(&mut columns).enumerate()
            {
                match value {
                    Value::String(text) => texts.push(Some(text.to_string())),
                    Value::LongStringRef(reference) => {
                        references.push((column, texts.len(), *reference));
                        texts.push(None);
                    }
                    value => numbers.push(number(value).unwrap_or(f64::NAN)),
                }
            }
        }
        let (mut long, mut labels) = (LongStringTable::for_reading(), ValueLabelTable::new());
        let mut rest = records.into_long_string_reader()?;
        rest.read_remaining_into(&mut long)?;
        rest.into_value_label_reader()?
            .read_remaining_into(&mut labels)?;
        for (column, row, reference) in references {
            columns[column].1[row] = long
                .get(&reference)
                .and_then(|text| Some(text.data_str(encoding)?.into_owned()));
        }
        let column =
            |(variable, (numbers, texts)): (&Variable, (Vec<f64>, Vec<Option<String>>))| {
                let (declared, cells) = if texts.is_empty() {
                    typed(variable, numbers, &labels, reading)
                } else {
                    let texts = texts.iter().map(|text| text.as_deref().unwrap_or_default());
                    (Declared::Text, to_column(texts.map(Cell::Text)))
                };
                (variable.name().to_owned(), declared, cells)
            };
        let columns = variables.iter().zip(columns).map(column);
        Ok(NamedFrame::from_columns(path, columns.collect()))
    };
    read().map_err(damaged)
}

fn number(value: &Value<'_>) -> Option<f64> {
    match *value {
        Value::Byte(value) => value.present().map(f64::from),
        Value::Int(value) => value.present().map(f64::from),
        Value::Long(value) => value.present().map(f64::from),
        Value::Float(value) => value.present().map(f64::from),
        Value::Double(value) => value.present(),
        _ => None,
    }
}

/// The start of the period that is `count` after the first of 1960, with `in_a_year` in each year.
fn start_of_period(count: f64, in_a_year: i32) -> Option<i64> {
    let count = count.floor() as i32;
    let year = count.div_euclid(in_a_year).checked_add(1960)?;
    let earlier = count.rem_euclid(in_a_year) as u32;
    let day = match in_a_year {
        // The last week takes the days that are left.
        52 => NaiveDate::from_yo_opt(year, 7 * earlier + 1),
        _ => NaiveDate::from_ymd_opt(year, 12 / in_a_year as u32 * earlier + 1, 1),
    };
    Some(midnight(day?.to_epoch_days()))
}

fn typed(
    variable: &Variable,
    numbers: Vec<f64>,
    labels: &ValueLabelTable,
    reading: &Reading,
) -> (Declared, Column) {
    let format = variable.format().trim_start_matches(['%', '-']);
    let instant: Option<fn(f64) -> Option<i64>> = match format.as_bytes() {
        [b't', b'd', ..] | [b'd', ..] => Some(|days| Some((days * DAY - EPOCH) as i64)),
        [b't', b'c' | b'C', ..] => Some(|time| Some((time * 1e3 - EPOCH) as i64)),
        _ if reading.as_format_3 => None,
        [b't', b'w', ..] => Some(|weeks| start_of_period(weeks, 52)),
        [b't', b'm', ..] => Some(|months| start_of_period(months, 12)),
        [b't', b'q', ..] => Some(|quarters| start_of_period(quarters, 4)),
        [b't', b'h', ..] => Some(|halves| start_of_period(halves, 2)),
        _ => None,
    };
    if let Some(instant) = instant {
        let cell = |time: f64| match time.is_nan() {
            true => Cell::EMPTY,
            // What lies outside the calendar stays a number, which is refused as a date.
            false => instant(time).map_or(Cell::Real(time), |time| Cell::Instant(time, 0)),
        };
        return (Declared::Date, to_column(numbers.into_iter().map(cell)));
    }
    let declared = if let Some(set) = labels.get(variable.value_label_name()) {
        let entries = set.entries().iter();
        let labels = entries.map(|entry| (entry.value().into(), entry.label().to_owned()));
        Declared::coded(&numbers, labels, None)
    } else if variable.variable_type() == VariableType::Float {
        Declared::Single
    } else {
        Declared::Nothing
    };
    (declared, to_column(numbers.into_iter().map(Cell::Real)))
}
