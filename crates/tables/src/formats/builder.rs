//! Makes a polars column of cells.

use polars::prelude::{ArrowDataType, ArrowField, Column, DataType, IntoColumn, Series};
use polars_arrow::array::{
    Array, MutableArray, MutableBinaryViewArray, MutableBooleanArray, MutablePrimitiveArray,
    StructArray,
};
use polars_arrow::datatypes::TimeUnit;

use crate::parse::Cell;

/// An array for each type that the cells have had so far.
#[derive(Default)]
pub struct ColumnBuilder {
    rows: usize,
    reals: Option<Box<MutablePrimitiveArray<f64>>>,
    integers: Option<Box<MutablePrimitiveArray<i64>>>,
    instants: Option<Box<MutablePrimitiveArray<i64>>>,
    /// Of those instants that are not in UTC.
    offsets: Option<Box<MutablePrimitiveArray<i32>>>,
    flags: Option<Box<MutableBooleanArray>>,
    texts: Option<Box<MutableBinaryViewArray<str>>>,
}

/// With nulls for the rows in which the cell was empty or of another type.
#[inline(always)]
fn padded<A: MutableArray + Default>(array: &mut Option<Box<A>>, rows: usize) -> &mut A {
    let array = array.get_or_insert_default();
    (array.len()..rows).for_each(|_| array.push_null());
    array
}

fn finished<A: MutableArray + Default>(
    mut array: Option<Box<A>>,
    rows: usize,
) -> Option<Box<dyn Array>> {
    array.is_some().then(|| padded(&mut array, rows).as_box())
}

impl ColumnBuilder {
    #[inline(always)]
    pub fn push(&mut self, cell: Cell<'_>) {
        let row = self.rows;
        self.rows += 1;
        match cell {
            Cell::Text("") => {}
            Cell::Text(text) => padded(&mut self.texts, row).push_value(text),
            Cell::Real(value) => padded(&mut self.reals, row).push_value(value),
            Cell::Integer(value) => padded(&mut self.integers, row).push_value(value),
            Cell::Instant(time, offset) => {
                padded(&mut self.instants, row).push_value(time);
                if offset != 0 {
                    padded(&mut self.offsets, row).push_value(offset);
                }
            }
            Cell::Flag(flag) => padded(&mut self.flags, row).push_value(flag),
        }
    }

    pub fn finish(mut self) -> Column {
        let rows = self.rows;
        if let Some(instants) = &mut self.instants {
            let dtype = ArrowDataType::Timestamp(TimeUnit::Microsecond, None);
            **instants = std::mem::take(&mut **instants).to(dtype);
        }
        let instants = [finished(self.instants, rows), finished(self.offsets, rows)];
        let parts = [
            finished(self.reals, rows),
            finished(self.integers, rows),
            joined(instants, rows),
            finished(self.flags, rows),
            finished(self.texts, rows),
        ];
        joined(parts, rows).map_or_else(|| nulls(rows), from_array)
    }
}

/// The only one of the `parts`, or else a struct of them.
fn joined<const N: usize>(
    parts: [Option<Box<dyn Array>>; N],
    rows: usize,
) -> Option<Box<dyn Array>> {
    let mut parts = Vec::from_iter(parts.into_iter().flatten());
    if parts.len() < 2 {
        return parts.pop();
    }
    let fields = parts
        .iter()
        .enumerate()
        .map(|(index, part)| ArrowField::new(index.to_string().into(), part.dtype().clone(), true));
    let dtype = ArrowDataType::Struct(fields.collect());
    Some(StructArray::new(dtype, rows, parts, None).boxed())
}

pub fn to_column<'a>(cells: impl IntoIterator<Item = Cell<'a>>) -> Column {
    let mut builder = ColumnBuilder::default();
    cells.into_iter().for_each(|cell| builder.push(cell));
    builder.finish()
}

pub fn from_array(array: Box<dyn Array>) -> Column {
    let series = Series::from_arrow("".into(), array);
    series.expect("polars has these types").into_column()
}

pub fn nulls(rows: usize) -> Column {
    Column::full_null("".into(), rows, &DataType::Null)
}
