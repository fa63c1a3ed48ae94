//! Packed studies.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use pyo3::prelude::*;
use rankbench::study::{self, PackOptions};
use rankbench_study::runner::Cache;
use rankbench_study::spec::read_text;

use crate::run::{fetch_data, observed};

/// The differences, the files that were computed again, those checked by hash, and the text.
type Found = (
    BTreeMap<String, String>,
    BTreeSet<String>,
    BTreeSet<String>,
    String,
);

/// Gives the failures and the warnings.
#[pyfunction]
#[expect(
    clippy::too_many_arguments,
    reason = "they are those of `rankbench.pack`"
)]
pub fn pack(
    python: Python,
    spec: PathBuf,
    out: PathBuf,
    without_data: bool,
    seed: Option<u64>,
    cache: Option<PathBuf>,
    reference: Option<String>,
    threads: usize,
) -> PyResult<(Vec<String>, Vec<String>)> {
    observed(python, threads, |observer| {
        fetch_data(&spec, &read_text(&spec)?, &[])?;
        let cache = cache.as_deref().map(Cache::open).transpose()?;
        let options = PackOptions {
            out: &out,
            seed,
            reference: reference.as_deref(),
            cache: cache.as_ref(),
            without_data,
        };
        Ok(study::pack(&spec, &options, observer)?)
    })
}

#[pyfunction]
pub fn verify(python: Python, path: PathBuf, refit: bool, threads: usize) -> PyResult<Found> {
    let (found, _) = observed(python, threads, |observer| {
        Ok(study::verify(&path, refit, observer)?)
    })?;
    let text = found.to_string();
    Ok((found.differences, found.recomputed, found.by_hash, text))
}
