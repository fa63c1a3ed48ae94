//! Tables as `_frames.py` hands them over.

use std::sync::Arc;

use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;
use rankbench_tables::formats::{TypedTable, Values};

/// A name, and for each column its name, its kind and its cells. `_frames.py` makes these.
pub type Table<'py> = (String, Vec<(String, String, Bound<'py, PyAny>)>);

fn numbers<T: Element>(array: &Bound<PyAny>) -> PyResult<Vec<T>> {
    PyBuffer::get(array)?.to_vec(array.py())
}

fn values(kind: &str, cells: &Bound<PyAny>) -> PyResult<Values> {
    Ok(match kind {
        "real" => Values::Real(numbers(cells)?),
        "single" => Values::Single(numbers(cells)?),
        "integer" => Values::Integer(cells.extract()?),
        "boolean" => Values::Boolean(cells.extract()?),
        "text" => Values::Text(cells.extract()?),
        "timestamps" => {
            let known = |time| (time != i64::MIN).then_some(time);
            Values::Timestamps(numbers(cells)?.into_iter().map(known).collect())
        }
        "categories" => {
            let (labels, codes, ordered): (_, Bound<PyAny>, _) = cells.extract()?;
            let codes = numbers::<i32>(&codes)?.into_iter();
            Values::Categories {
                labels,
                codes: codes.map(|code| code.try_into().ok()).collect(),
                ordered,
            }
        }
        _ => Values::Unreadable(kind.to_owned()),
    })
}

pub fn frame((name, given): Table) -> PyResult<TypedTable> {
    let mut columns = Vec::with_capacity(given.len());
    for (name, kind, cells) in given {
        if kind != "matrix" {
            columns.push((name, values(&kind, &cells)?));
            continue;
        }
        let (names, array): (Vec<String>, Bound<PyAny>) = cells.extract()?;
        let (matrix, width) = (Arc::new(numbers(&array)?), names.len());
        let values = (0..width).map(|column| Values::Strided {
            matrix: matrix.clone(),
            column,
            width,
        });
        columns.extend(names.into_iter().zip(values));
    }
    Ok(TypedTable { name, columns })
}
