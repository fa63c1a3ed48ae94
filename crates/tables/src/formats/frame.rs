//! A table that is already in memory: a polars `DataFrame`, or an Arrow stream from Python.

use std::ffi::c_void;
use std::path::Path;
use std::sync::Arc;

use polars::prelude::{ArrowDataType, ArrowField, Column, CompatLevel, DataFrame, PolarsError};
use polars_arrow::array::{Array, Float64Array, StructArray};
use polars_arrow::ffi::{ArrowArrayStream, ArrowArrayStreamReader};

use super::arrow;
use super::batch::{Batch, downcast};
use super::builder::{from_array, nulls};
use super::declared::Declared;
use super::header::{Header, Numbering};
use super::table::{Table, VisitBatch};
use crate::fault::{InputError, counted};

/// A matrix is transposed about so many cells at a time.
const MATRIX_BATCH_CELLS: usize = 1 << 18;

#[derive(Debug)]
pub struct NamedFrame {
    /// Stands for the file in messages.
    pub name: String,
    names: Vec<String>,
    pub(crate) declared: Vec<Declared>,
    content: Content,
}

#[derive(Debug)]
enum Content {
    /// Batches of rows, each with an array for every column.
    Arrow(Vec<Vec<Box<dyn Array>>>),
    /// Row-major.
    Matrix(Vec<f64>),
}

/// Comparing the cells would cost as much as reading them.
impl PartialEq for NamedFrame {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl NamedFrame {
    pub fn new(name: impl Into<String>, frame: DataFrame) -> Result<Self, InputError> {
        let field = |column: &Column| column.field().to_arrow(CompatLevel::newest());
        let fields = Vec::from_iter(frame.columns().iter().map(field));
        let arrays = frame.columns().iter().map(arrow::to_array).collect();
        Ok(Self::from_arrow(name.into(), &fields, vec![arrays]))
    }

    /// Takes over a stream of Arrow's C interface, such as that of Python's `__arrow_c_stream__`.
    ///
    /// # Safety
    ///
    /// `stream` must point to a valid `ArrowArrayStream`.
    pub unsafe fn from_arrow_stream(
        name: impl Into<String>,
        stream: *mut c_void,
    ) -> Result<Self, InputError> {
        let name = name.into();
        let unreadable = |cause: &dyn std::fmt::Display| {
            InputError::new(&name, format!("cannot read it as an Arrow table: {cause}"))
                .remedy("give a data frame whose columns hold numbers, text or dates")
        };
        let failed = |error: PolarsError| unreadable(&error);
        // SAFETY: the caller vouches for the stream. What is left in its place counts as released.
        let stream = unsafe {
            stream
                .cast::<ArrowArrayStream>()
                .replace(ArrowArrayStream::empty())
        };
        let mut reader =
            unsafe { ArrowArrayStreamReader::try_new(Box::new(stream)) }.map_err(failed)?;
        let ArrowDataType::Struct(fields) = reader.field().dtype.clone() else {
            return Err(unreadable(&"it is a single column"));
        };
        let mut batches = Vec::new();
        while let Some(batch) = unsafe { reader.next() } {
            let batch = batch.map_err(failed)?;
            batches.push(downcast::<StructArray>(&*batch).values().to_vec());
        }
        Ok(Self::from_arrow(name, &fields, batches))
    }

    pub fn from_matrix(
        name: impl Into<String>,
        names: Vec<String>,
        row_major: Vec<f64>,
    ) -> Result<Self, InputError> {
        let name = name.into();
        if names.is_empty() || !row_major.len().is_multiple_of(names.len()) {
            let cause = format!("its rows do not have {}", counted(names.len(), "cell"));
            return Err(InputError::new(name, cause).remedy("give every column a name"));
        }
        Ok(Self {
            name,
            declared: vec![Declared::Nothing; names.len()],
            names,
            content: Content::Matrix(row_major),
        })
    }

    fn from_arrow(name: String, fields: &[ArrowField], batches: Vec<Vec<Box<dyn Array>>>) -> Self {
        let kept = (0..fields.len()).filter(|&index| !arrow::is_unnamed_index(&fields[index]));
        let declared = |index: usize| {
            arrow::declared(&fields[index], batches.iter().map(|batch| &*batch[index]))
        };
        let select = |batch: &Vec<Box<dyn Array>>| kept.clone().map(|i| batch[i].clone()).collect();
        Self {
            name,
            names: kept.clone().map(|i| fields[i].name.to_string()).collect(),
            declared: kept.clone().map(declared).collect(),
            content: Content::Arrow(batches.iter().map(select).collect()),
        }
    }

    /// For a format that is read whole.
    pub(super) fn from_columns(path: &Path, columns: Vec<(String, Declared, Column)>) -> Self {
        let arrays = columns.iter().map(|(.., cells)| arrow::to_array(cells));
        Self {
            name: path.display().to_string(),
            content: Content::Arrow(vec![arrays.collect()]),
            names: columns.iter().map(|(name, ..)| name.clone()).collect(),
            declared: columns.into_iter().map(|column| column.1).collect(),
        }
    }

    /// The names and the cells, if it was made of a matrix.
    pub(crate) fn as_matrix(&self) -> Option<(&[String], &[f64])> {
        match &self.content {
            Content::Matrix(cells) => Some((&self.names, cells)),
            Content::Arrow(_) => None,
        }
    }

    pub(crate) fn open(self: Arc<Self>) -> Table {
        let names = self.names.iter().map(|name| name.trim().to_owned());
        let mut header = Header::new(self.name.as_ref(), names.collect(), Numbering::Rows, None);
        header.declared.clone_from(&self.declared);
        let batches = move |_: &Header, is_needed: &[bool], visit: &mut VisitBatch<'_>| {
            let (width, mut next) = (self.names.len(), 1);
            let mut send = |rows: usize, column: &dyn Fn(usize) -> Column| {
                let columns = (0..width).map(|index| match is_needed[index] {
                    true => column(index),
                    false => nulls(rows),
                });
                next += rows;
                visit(Batch::new(columns.collect(), (next - rows..next).collect()))
            };
            match &self.content {
                Content::Arrow(batches) => batches.iter().try_for_each(|arrays| {
                    let rows = arrays.first().map_or(0, |array| array.len());
                    send(rows, &|index| arrow::to_plain(&*arrays[index]))
                }),
                Content::Matrix(cells) => {
                    let mut blocks = cells.chunks(width * (MATRIX_BATCH_CELLS / width).max(256));
                    blocks.try_for_each(|block| {
                        send(block.len() / width, &|index| {
                            let values = block[index..].iter().step_by(width).copied();
                            from_array(Float64Array::from_vec(values.collect()).boxed())
                        })
                    })
                }
            }
        };
        Table {
            header,
            batches: Box::new(batches),
        }
    }
}
