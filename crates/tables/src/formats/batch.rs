//! Consecutive rows of a table, as a polars `DataFrame`.

use polars::prelude::{Column, DataFrame, DataType};
use polars_arrow::array::{
    Array, BooleanArray, Float64Array, Int32Array, Int64Array, StructArray, Utf8ViewArray,
};

use crate::parse::Cell;

pub struct Batch {
    /// A column for each of the header's, in one chunk, of one of the types in [`Cells`].
    pub frame: DataFrame,
    /// Where each row stands in its file, for messages.
    pub places: Vec<usize>,
}

impl Batch {
    pub(crate) fn new(columns: Vec<Column>, places: Vec<usize>) -> Self {
        // A header may repeat a name, and a `DataFrame` may not.
        let named = (columns.into_iter().enumerate())
            .map(|(index, column)| column.with_name(index.to_string().into()));
        let frame = DataFrame::new(places.len(), named.collect());
        Self {
            frame: frame.expect("each column has a cell in every row"),
            places,
        }
    }

    pub fn rows(&self) -> usize {
        self.places.len()
    }

    /// The cells of each column.
    pub fn columns(&self) -> Vec<Cells<'_>> {
        self.frame.columns().iter().map(Cells::of).collect()
    }
}

/// A typed view of one column of a batch.
pub enum Cells<'a> {
    Empty,
    Real(&'a Float64Array),
    Integer(&'a Int64Array),
    Flag(&'a BooleanArray),
    Text(&'a Utf8ViewArray),
    /// Microseconds since the start of 1970, in UTC, and any offsets of their own clocks.
    Instant(&'a Int64Array, Option<&'a Int32Array>),
    /// A struct with a field for each type, as where a worksheet has words among its numbers.
    Mixed(Vec<Cells<'a>>),
}

pub(super) fn downcast<T: 'static>(array: &dyn Array) -> &T {
    let array = array.as_any().downcast_ref();
    array.expect("an array is of the type that it names")
}

impl<'a> Cells<'a> {
    pub(super) fn of(column: &'a Column) -> Self {
        match column.dtype() {
            DataType::Null => Self::Empty,
            dtype => Self::of_array(dtype, &*column.as_materialized_series().chunks()[0]),
        }
    }

    fn of_array(dtype: &DataType, array: &'a dyn Array) -> Self {
        match dtype {
            DataType::Float64 => Self::Real(downcast(array)),
            DataType::Int64 => Self::Integer(downcast(array)),
            DataType::Boolean => Self::Flag(downcast(array)),
            DataType::String => Self::Text(downcast(array)),
            DataType::Datetime(..) => Self::Instant(downcast(array), None),
            DataType::Struct(fields) if fields[1].dtype() == &DataType::Int32 => {
                let parts = downcast::<StructArray>(array).values();
                Self::Instant(downcast(&*parts[0]), Some(downcast(&*parts[1])))
            }
            DataType::Struct(fields) => {
                let parts = fields.iter().zip(downcast::<StructArray>(array).values());
                let cells = parts.map(|(field, part)| Self::of_array(field.dtype(), &**part));
                Self::Mixed(cells.collect())
            }
            other => unreachable!("no reader gives {other}"),
        }
    }

    /// A null or NaN is an empty cell.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Cell<'a> {
        use polars_arrow::array::StaticArray;
        let cell = match *self {
            Self::Empty => None,
            Self::Real(cells) => cells.get(row).filter(|v| !v.is_nan()).map(Cell::Real),
            Self::Integer(cells) => cells.get(row).map(Cell::Integer),
            Self::Flag(cells) => cells.get(row).map(Cell::Flag),
            Self::Text(cells) => cells.get(row).map(Cell::text),
            Self::Instant(cells, offsets) => cells
                .get(row)
                .map(|time| Cell::Instant(time, offsets.and_then(|all| all.get(row)).unwrap_or(0))),
            Self::Mixed(ref parts) => Self::first_filled(parts, row),
        };
        cell.unwrap_or(Cell::EMPTY)
    }

    /// The cell of the first of `columns` that has one in this row.
    #[inline(never)]
    pub fn first_filled(columns: &[Self], row: usize) -> Option<Cell<'a>> {
        let mut cells = columns.iter().map(|column| column.get(row));
        cells.find(|cell| !cell.is_empty())
    }
}
