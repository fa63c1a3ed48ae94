//! Tables as `_frames.py` hands them over.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rankbench_tables::formats::{Frame, Values};

/// A name, and for each column its name, its kind and its cells. `_frames.py` makes these.
pub type Table<'py> = (String, Vec<(String, String, Bound<'py, PyAny>)>);

fn numbers<T, const N: usize>(bytes: &Bound<PyAny>, read: fn([u8; N]) -> T) -> PyResult<Vec<T>> {
    let bytes: PyBackedBytes = bytes.extract()?;
    Ok(bytes.as_chunks().0.iter().copied().map(read).collect())
}

pub fn frame((name, columns): Table) -> PyResult<Frame> {
    let column = |(name, kind, cells): (String, String, Bound<PyAny>)| {
        let values = match &*kind {
            "real" => Values::Real(numbers(&cells, f64::from_ne_bytes)?),
            "single" => Values::Single(numbers(&cells, f32::from_ne_bytes)?),
            "integer" => Values::Integer(cells.extract()?),
            "boolean" => Values::Boolean(cells.extract()?),
            "text" => Values::Text(cells.extract()?),
            "timestamps" => {
                let read = |bytes| Some(i64::from_ne_bytes(bytes)).filter(|&time| time != i64::MIN);
                Values::Timestamps(numbers(&cells, read)?)
            }
            "categories" => {
                let (labels, codes, ordered): (_, Bound<PyAny>, _) = cells.extract()?;
                let codes = numbers(&codes, |bytes| i32::from_ne_bytes(bytes).try_into().ok())?;
                Values::Categories {
                    labels,
                    codes,
                    ordered,
                }
            }
            _ => Values::Unreadable(kind),
        };
        Ok((name, values))
    };
    let columns = columns.into_iter().map(column).collect::<PyResult<_>>()?;
    Ok(Frame { name, columns })
}
