//! From Arrow's many types to the few that a batch has.

use polars::prelude::{ArrowDataType, ArrowField, Column, CompatLevel};
use polars_arrow::array::{Array, DictionaryArray, PrimitiveArray, Utf8Array};
use polars_arrow::datatypes::TimeUnit;
use polars_arrow::match_integer_type;
use polars_arrow::types::NativeType;
use polars_utils::float16::pf16;

use super::batch::{Cells, downcast};
use super::builder::{ColumnBuilder, from_array, nulls, to_column};
use super::declared::Declared;
use super::zone;
use crate::parse::Cell;
use crate::parse::date::{MICROSECONDS_A_DAY, midnight};

/// pandas stores row labels that nobody named under such a name.
pub fn is_unnamed_index(field: &ArrowField) -> bool {
    field.name.starts_with("__index_level_")
}

/// What its type says about a column. `chunks` are those whose dictionaries list its categories.
pub fn declared<'a>(field: &ArrowField, chunks: impl Iterator<Item = &'a dyn Array>) -> Declared {
    match (&field.dtype, of_type(&field.dtype)) {
        // polars shares one dictionary among columns, so it says nothing of this one.
        (ArrowDataType::Dictionary(..), declared)
            if has_key(field, "_PL_CATEGORICAL")
                || matches!(declared, Declared::Unreadable(_) | Declared::Date) =>
        {
            declared
        }
        (&ArrowDataType::Dictionary(key, _, is_ordered), _) => {
            let (mut labels, mut seen) = (Vec::new(), std::collections::HashSet::new());
            for chunk in chunks {
                let values = match_integer_type!(key, |$T| {
                    downcast::<DictionaryArray<$T>>(chunk).values()
                });
                let column = to_plain(&**values);
                let cells = Cells::of(&column);
                let own = (0..column.len()).map(|row| cells.get(row).spelling().into_owned());
                labels.extend(own.filter(|label| seen.insert(label.clone())));
            }
            match is_ordered || has_key(field, "_PL_ENUM") {
                true => Declared::Ordered(labels),
                false => Declared::Categorical(labels),
            }
        }
        (_, declared) => declared,
    }
}

pub fn has_key(field: &ArrowField, prefix: &str) -> bool {
    let mut keys = field.metadata.iter().flat_map(|all| all.keys());
    keys.any(|key| key.starts_with(prefix))
}

pub fn of_type(dtype: &ArrowDataType) -> Declared {
    use ArrowDataType::*;
    match dtype {
        Dictionary(_, values, _) => of_type(values),
        Utf8 | LargeUtf8 | Utf8View => Declared::Text,
        Timestamp(_, Some(name)) if zone::find(Some(name)).is_none() => {
            Declared::Unreadable(format!("Timestamp in the unknown zone {name}"))
        }
        Date32 | Date64 | Timestamp(..) => Declared::Date,
        Float16 | Float32 => Declared::Single,
        Null | Boolean | Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16 | UInt32 | UInt64
        | Float64 | Decimal(..) => Declared::Nothing,
        Duration(_) => Declared::Duration,
        Extension(own) => Declared::Unreadable(own.name.to_string()),
        other => {
            let name = format!("{other:?}");
            Declared::Unreadable(name.split('(').next().unwrap_or_default().to_owned())
        }
    }
}

/// A polars column as one Arrow array.
pub fn to_array(column: &Column) -> Box<dyn Array> {
    let series = column.as_materialized_series().rechunk();
    series.to_arrow(0, CompatLevel::newest())
}

/// With one of the types in [`Cells`]. A type that cannot be read gives nulls.
pub fn to_plain(array: &dyn Array) -> Column {
    use ArrowDataType::*;
    let ticks_a_day = |unit: TimeUnit| match unit {
        TimeUnit::Second => MICROSECONDS_A_DAY / 1_000_000,
        TimeUnit::Millisecond => MICROSECONDS_A_DAY / 1000,
        TimeUnit::Microsecond => MICROSECONDS_A_DAY,
        TimeUnit::Nanosecond => MICROSECONDS_A_DAY * 1000,
    };
    let instant = |time: i64, unit| match unit {
        TimeUnit::Nanosecond => time.div_euclid(1000),
        _ => time.saturating_mul(MICROSECONDS_A_DAY / ticks_a_day(unit)),
    };
    match *array.dtype() {
        Float64 | Int64 | Boolean | Utf8View => from_array(array.to_boxed()),
        Float16 => mapped(array, |value: pf16| Cell::Real(f32::from(value).into())),
        Float32 => mapped(array, |value: f32| Cell::Real(value.into())),
        Int8 => integers::<i8>(array),
        Int16 => integers::<i16>(array),
        Int32 => integers::<i32>(array),
        UInt8 => integers::<u8>(array),
        UInt16 => integers::<u16>(array),
        UInt32 => integers::<u32>(array),
        UInt64 => integers::<u64>(array),
        Decimal(_, 0) => integers::<i128>(array),
        Decimal(_, scale) => {
            let divisor = 10f64.powi(scale as i32);
            mapped(array, |value: i128| Cell::Real(value as f64 / divisor))
        }
        Date32 => mapped(array, |days| Cell::Instant(midnight(days), 0)),
        Date64 => mapped(array, |time| {
            Cell::Instant(instant(time, TimeUnit::Millisecond), 0)
        }),
        Timestamp(unit, ref name) if let Some(offset_at) = zone::find(name.as_deref()) => {
            mapped(array, |time| {
                let time = instant(time, unit);
                Cell::Instant(time, offset_at(time))
            })
        }
        Duration(unit) => mapped(array, |span: i64| {
            Cell::Real(span as f64 / ticks_a_day(unit) as f64)
        }),
        Utf8 => texts(downcast::<Utf8Array<i32>>(array).iter()),
        LargeUtf8 => texts(downcast::<Utf8Array<i64>>(array).iter()),
        Dictionary(key, ..) => match_integer_type!(key, |$T| {
            let array = downcast::<DictionaryArray<$T>>(array);
            let values = to_plain(&**array.values());
            let values = Cells::of(&values);
            to_column(array.keys_iter().map(|key| key.map_or(Cell::EMPTY, |key| values.get(key))))
        }),
        _ => nulls(array.len()),
    }
}

fn mapped<T: NativeType>(array: &dyn Array, cell: impl Fn(T) -> Cell<'static>) -> Column {
    let values = downcast::<PrimitiveArray<T>>(array).iter();
    to_column(values.map(|value| value.map_or(Cell::EMPTY, |&value| cell(value))))
}

fn texts<'a>(texts: impl Iterator<Item = Option<&'a str>>) -> Column {
    to_column(texts.map(|text| Cell::Text(text.unwrap_or_default())))
}

/// An identifier too long for an `i64` keeps its digits as text.
fn integers<T: NativeType + TryInto<i64> + ToString>(array: &dyn Array) -> Column {
    let mut builder = ColumnBuilder::default();
    for value in downcast::<PrimitiveArray<T>>(array) {
        match value.map(|&value| value.try_into().map_err(|_| value.to_string())) {
            None => builder.push(Cell::EMPTY),
            Some(Ok(value)) => builder.push(Cell::Integer(value)),
            Some(Err(digits)) => builder.push(Cell::Text(&digits)),
        }
    }
    builder.finish()
}

/// Whether the notes that pandas leaves in a file call this column a label of the rows.
pub fn is_index(pandas: &serde_json::Value, field: &ArrowField) -> bool {
    let names = pandas["index_columns"].as_array();
    names.is_some_and(|names| names.contains(&field.name.as_str().into()))
}
