//! `rankbench._native`: it converts values and lets go of the interpreter's lock, and nothing else.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rankbench::embed::{self, Frame, RunOptions, Spec, Values};

/// A name, and for each column its name, its kind and its cells. `_frames.py` makes these.
type Table<'py> = (String, Vec<(String, String, Bound<'py, PyAny>)>);
/// The positions or values, the scores and the probabilities, each as native doubles.
type Prediction = (Vec<u8>, Vec<u8>, Option<Vec<u8>>);
/// The files, the text for a terminal, the warnings and the failures.
type Results = (Vec<(String, Vec<u8>)>, String, Vec<String>, Vec<String>);

fn numbers<T, const N: usize>(bytes: &Bound<PyAny>, read: fn([u8; N]) -> T) -> PyResult<Vec<T>> {
    let bytes: PyBackedBytes = bytes.extract()?;
    Ok(bytes.as_chunks().0.iter().copied().map(read).collect())
}

fn bytes<'a>(values: impl IntoIterator<Item = &'a f64>) -> Vec<u8> {
    values
        .into_iter()
        .flat_map(|value| value.to_ne_bytes())
        .collect()
}

fn frame((name, columns): Table) -> PyResult<Frame> {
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

/// Other Python threads run meanwhile, and Ctrl-C stops the work.
fn detached<T: Send>(
    python: Python,
    threads: usize,
    work: impl FnOnce() -> Result<T, embed::Error> + Send,
) -> PyResult<T> {
    let go_on = || Python::attach(|python| python.check_signals());
    let outcome = python.detach(|| embed::supervised(threads, work, go_on))?;
    let outcome =
        outcome.ok_or_else(|| PyRuntimeError::new_err("internal error; please report it"));
    outcome?.map_err(refusal)
}

fn refusal(error: embed::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

#[pyclass(frozen, module = "rankbench._native")]
struct Fitted(embed::Model);

#[pymethods]
impl Fitted {
    #[new]
    fn new(file: &[u8]) -> PyResult<Self> {
        embed::Model::from_bytes(file).map(Self).map_err(refusal)
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (self.0.to_bytes(),)
    }

    fn describe(&self) -> String {
        self.0.describe()
    }

    fn save(&self, python: Python, path: PathBuf) -> PyResult<()> {
        detached(python, 1, || self.0.save(&path))
    }

    fn predict(
        &self,
        python: Python,
        table: Table,
        threads: usize,
    ) -> PyResult<(Vec<Prediction>, Vec<usize>, Vec<String>)> {
        let frame = frame(table)?;
        let predicted = detached(python, threads, || self.0.predict(frame))?;
        let predictions = (predicted.predictions.iter()).map(|one| {
            (
                bytes(&one.values),
                bytes(&one.scores),
                one.probabilities.as_ref().map(bytes),
            )
        });
        Ok((predictions.collect(), predicted.ranks, predicted.warnings))
    }
}

#[pyfunction]
fn fit(
    python: Python,
    spec: &str,
    table: Table,
    threads: usize,
) -> PyResult<(Fitted, Vec<String>)> {
    let frame = frame(table)?;
    let (model, warnings) = detached(python, threads, || embed::Model::fit(spec, frame))?;
    Ok((Fitted(model), warnings))
}

#[pyfunction]
fn load(python: Python, path: PathBuf) -> PyResult<Fitted> {
    detached(python, 1, || embed::Model::load(&path)).map(Fitted)
}

#[derive(FromPyObject)]
enum Source<'py> {
    Text(String, Vec<Table<'py>>),
    File(PathBuf),
}

#[pyfunction]
fn run(
    python: Python,
    spec: Source,
    out: Option<PathBuf>,
    seed: Option<u64>,
    cache: Option<PathBuf>,
    predictions: bool,
    threads: usize,
) -> PyResult<Results> {
    let spec = match spec {
        Source::Text(text, tables) => Spec::Text(
            text,
            tables.into_iter().map(frame).collect::<PyResult<_>>()?,
        ),
        Source::File(path) => Spec::File(path),
    };
    let options = RunOptions {
        out,
        seed,
        cache,
        predictions,
    };
    let results = detached(python, threads, || embed::run(spec, &options))?;
    Ok((
        results.files,
        results.terminal,
        results.warnings,
        results.failures,
    ))
}

#[pyfunction]
fn command(python: Python, arguments: Vec<OsString>) -> u8 {
    python.detach(|| embed::command(arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    let interpreter: Option<PathBuf> = module
        .py()
        .import("sys")?
        .getattr("executable")?
        .extract()?;
    interpreter.into_iter().for_each(embed::set_interpreter);
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Fitted>()?;
    module.add_function(wrap_pyfunction!(fit, module)?)?;
    module.add_function(wrap_pyfunction!(load, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}
