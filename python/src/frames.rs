//! Tables as `_frames.py` hands them over.

use std::sync::Arc;

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use rankbench_tables::formats::NamedFrame;

use crate::host::value_error;

/// Each starts with its name in messages.
#[derive(FromPyObject)]
pub enum PyTable<'py> {
    /// The names of the columns, and a NumPy array of doubles.
    Matrix(String, Vec<String>, Bound<'py, PyAny>),
    Arrow(String, Bound<'py, PyAny>),
}

impl PyTable<'_> {
    pub fn frame(self) -> PyResult<Arc<NamedFrame>> {
        let frame = match self {
            Self::Matrix(name, names, array) => {
                NamedFrame::from_matrix(name, names, PyBuffer::get(&array)?.to_vec(array.py())?)
            }
            Self::Arrow(name, table) => {
                let capsule = table.call_method0("__arrow_c_stream__")?;
                let stream =
                    (capsule.cast::<PyCapsule>()?).pointer_checked(Some(c"arrow_array_stream"))?;
                // SAFETY: a capsule of that name holds an ArrowArrayStream, and nobody else has it.
                unsafe { NamedFrame::from_arrow_stream(name, stream.as_ptr()) }
            }
        };
        frame.map(Arc::new).map_err(value_error)
    }
}
