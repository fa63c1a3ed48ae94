//! `rankbench._native`: it converts values and releases the GIL, and nothing else.

mod frames;
mod host;
mod labels;
mod model;
mod queries;
mod run;
mod study;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use pyo3::prelude::*;
use rankbench_models::metrics;
use rankbench_study::outside;
use rankbench_study::runner::slurm;

/// The `rankbench` command, and its exit status.
#[pyfunction]
fn command(python: Python, arguments: Vec<OsString>) -> u8 {
    let status = python.detach(|| rankbench::cli::with_arguments(arguments));
    (0..=u8::MAX)
        .find(|&code| ExitCode::from(code) == status)
        .unwrap_or(1)
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    let interpreter: Option<PathBuf> = module
        .py()
        .import("sys")?
        .getattr("executable")?
        .extract()?;
    // The interpreter that we run in serves outside methods, and starts Slurm's shards.
    if let Some(path) = interpreter {
        slurm::set_launcher(vec![path.clone().into(), "-m".into(), "rankbench".into()]);
        outside::set_default_interpreter(path);
    }
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("DEFAULT_FOR_QUERIES", metrics::DEFAULT_FOR_QUERIES)?;
    module.add_function(wrap_pyfunction!(queries::mean_over_queries, module)?)?;
    module.add_class::<model::PyModel>()?;
    module.add_function(wrap_pyfunction!(labels::order_texts, module)?)?;
    module.add_function(wrap_pyfunction!(labels::check_numbers, module)?)?;
    module.add_function(wrap_pyfunction!(labels::looks_real, module)?)?;
    module.add_function(wrap_pyfunction!(model::fit, module)?)?;
    module.add_function(wrap_pyfunction!(model::load, module)?)?;
    module.add_function(wrap_pyfunction!(run::run, module)?)?;
    module.add_function(wrap_pyfunction!(study::pack, module)?)?;
    module.add_function(wrap_pyfunction!(study::verify, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}
