//! Stata's .dta files.

use std::path::Path;

use dta::stata::dta::dta_error::DtaError;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::long_string_table::LongStringTable;
use dta::stata::dta::value::Value;
use dta::stata::dta::value_label_table::ValueLabelTable;
use dta::stata::dta::variable::Variable;
use dta::stata::dta::variable_type::VariableType;

use super::date::MICROSECONDS_A_DAY;
use super::file::unpacked;
use super::reading::Reading;
use super::text::named_encoding;
use super::typed::Values;
use crate::fault::{InputError, limits};

/// Stata counts from 1960, which is this many microseconds before 1970.
const EPOCH: f64 = 3653.0 * DAY;
const DAY: f64 = MICROSECONDS_A_DAY as f64;

pub fn read(path: &Path, reading: &Reading) -> Result<Vec<(String, Values)>, InputError> {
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
    limits::reserve(path, &mut Vec::new(), rows as usize, width as usize)?;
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
                let values = if texts.is_empty() {
                    typed(variable, numbers, &labels)
                } else {
                    Values::Text(texts)
                };
                (variable.name().to_owned(), values)
            };
        Ok(variables.iter().zip(columns).map(column).collect())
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

fn typed(variable: &Variable, numbers: Vec<f64>, labels: &ValueLabelTable) -> Values {
    let format = variable.format().trim_start_matches(['%', '-']);
    let unit = match format.as_bytes() {
        [b't', b'd', ..] | [b'd', ..] => Some(DAY),
        [b't', b'c' | b'C', ..] => Some(1e3),
        _ => None,
    };
    if let Some(unit) = unit {
        let instant = |time: f64| (!time.is_nan()).then_some((time * unit - EPOCH) as i64);
        Values::Timestamps(numbers.into_iter().map(instant).collect())
    } else if let Some(set) = labels.get(variable.value_label_name()) {
        let entries = set.entries().iter();
        Values::coded(
            numbers,
            entries.map(|entry| (entry.value().into(), entry.label().to_owned())),
        )
    } else if variable.variable_type() == VariableType::Float {
        Values::Single(numbers.into_iter().map(|value| value as f32).collect())
    } else {
        Values::Real(numbers)
    }
}
