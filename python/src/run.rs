//! Experiments.

use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::time::Instant;

use pyo3::prelude::*;
use rankbench::experiment::{self, Experiment, RunOptions, RunOutcome, UNSAVED};
use rankbench::progress::ProgressTracker;
use rankbench_study::runner::{Cache, RunEvent};
use rankbench_study::spec::read_text;
use rankbench_study::{fetch, plan};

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
    let tracker = Mutex::new(ProgressTracker::of_run());
    tracked(python, threads, &tracker, || {
        let text = text.map_or_else(|| read_text(&path), Ok)?;
        for pending in fetch::pending(&path, &text, &frames)? {
            pending.fetch(&|_, _| {})?;
        }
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
        let (sender, received) = mpsc::channel();
        let run = experiment.run(&options, &|event| {
            tracker
                .lock()
                .iter_mut()
                .for_each(|tracker| tracker.see(&event, Instant::now()));
            if let RunEvent::Warning(warning) = event {
                drop(sender.send(warning));
            }
        });
        let Ok(RunOutcome::Finished(report, failures)) = run else {
            unreachable!("only Slurm leaves a run unfinished");
        };
        experiment.publish(&report)?;
        let warnings = experiment
            .warnings
            .into_iter()
            .chain(received.try_iter())
            .chain(report.warnings);
        Ok((report.files, report.terminal, warnings.collect(), failures))
    })
}
