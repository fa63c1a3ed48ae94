//! Experiments.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Instant;

use pyo3::prelude::*;
use rankbench::Error;
use rankbench::experiment::{self, Experiment, RunOptions, RunOutcome, UNSAVED};
use rankbench::progress::ProgressTracker;
use rankbench_study::runner::{Cache, Observer, RunEvent};
use rankbench_study::spec::read_text;
use rankbench_study::{fetch, plan};
use rankbench_tables::formats::NamedFrame;

use crate::frames::PyTable;
use crate::host::tracked;

/// The files, the text for a terminal, the warnings and the failures.
type Results = (Vec<(String, Vec<u8>)>, String, Vec<String>, Vec<String>);

#[derive(FromPyObject)]
pub enum Spec<'py> {
    /// YAML, and the frames that it names. Its paths start from the working folder.
    Text(String, Vec<PyTable<'py>>),
    File(PathBuf),
}

#[pyfunction]
#[expect(
    clippy::too_many_arguments,
    reason = "they are those of `rankbench.run`"
)]
pub fn run(
    python: Python,
    spec: Spec,
    out: Option<PathBuf>,
    seed: Option<u64>,
    cache: Option<PathBuf>,
    predictions: bool,
    reference: Option<String>,
    threads: usize,
) -> PyResult<Results> {
    let (path, text, tables) = match spec {
        Spec::Text(text, tables) => (UNSAVED.into(), Some(text), tables),
        Spec::File(path) => (path, None, Vec::new()),
    };
    let frames = tables.into_iter().map(PyTable::frame);
    let frames = frames.collect::<PyResult<Vec<_>>>()?;
    let ((notices, report, failures), warnings) = observed(python, threads, |observer| {
        let text = text.map_or_else(|| read_text(&path), Ok)?;
        fetch_data(&path, &text, &frames)?;
        let (mut plan, warnings) = plan::load_text(&path, &text, &frames, seed)?;
        let reference = experiment::reference(&plan, reference.as_deref(), &path)?;
        plan.find_code(&path)?;
        let experiment = Experiment::new(plan, warnings, out, reference)?;
        let cache = cache.as_deref().map(Cache::open).transpose()?;
        let options = RunOptions {
            cache: cache.as_ref(),
            slurm: None,
            predictions,
        };
        let Ok(RunOutcome::Finished(report, failures)) = experiment.run(&options, observer) else {
            unreachable!("only Slurm leaves a run unfinished");
        };
        experiment.publish(&report)?;
        Ok((experiment.warnings, report, failures))
    })?;
    let warnings = [notices, warnings, report.warnings].concat();
    Ok((report.files, report.terminal, warnings, failures))
}

pub fn fetch_data(spec: &Path, text: &str, frames: &[Arc<NamedFrame>]) -> Result<(), Error> {
    for pending in fetch::pending(spec, text, frames)? {
        pending.fetch(&|_, _| {})?;
    }
    Ok(())
}

/// Shows the progress of `work`, and gives its warnings too.
pub fn observed<T: Send>(
    python: Python,
    threads: usize,
    work: impl FnOnce(Observer) -> Result<T, Error> + Send,
) -> PyResult<(T, Vec<String>)> {
    let (tracker, (sender, warnings)) = (Mutex::new(ProgressTracker::of_run()), mpsc::channel());
    let observer = |event: RunEvent| {
        (tracker.lock().iter_mut()).for_each(|tracker| tracker.see(&event, Instant::now()));
        if let RunEvent::Warning(warning) = event {
            drop(sender.send(warning));
        }
    };
    let result = tracked(python, threads, &tracker, || work(&observer))?;
    Ok((result, warnings.try_iter().collect()))
}
