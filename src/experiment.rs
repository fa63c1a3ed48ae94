//! From a spec to its results or its model, for the command, the library and Python.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rankbench_models::contract::Unsupported;
use rankbench_models::control::{Progress, cancel};
use rankbench_models::model::Model;
use rankbench_report::folder::ResultFolder;
use rankbench_report::folder::manifest::Command;
use rankbench_report::{Report, find_reference, render, test_predictions};
use rankbench_study::plan::{self, Plan};
use rankbench_study::runner::slurm::{self, SlurmError, SlurmOutcome};
use rankbench_study::runner::{self, Cache, Observer, RunEvent, RunState, local};
use rankbench_tables::fault::{InputError, counted};
use rankbench_tables::formats::NamedFrame;

use crate::Error;

/// Stands for the file of a spec that is in none. It names the results.
pub const UNSAVED: &str = "experiment";

/// The model of a spec whose one data set is `frame`, and the warnings.
pub fn fit_frame(
    spec: &str,
    frame: Arc<NamedFrame>,
    seed: Option<u64>,
    progress: &Progress,
) -> Result<(Model, Vec<String>), Error> {
    let (plan, mut warnings) = plan::load_text(UNSAVED.as_ref(), spec, &[frame], seed)?;
    let ([dataset], [method]) = (&plan.datasets[..], &plan.methods[..]) else {
        let remedy = "give each parameter one value, or list its candidates under `tune`";
        return Err(Unsupported::new("a list of values makes several models", remedy).into());
    };
    let trained = runner::train(&plan, dataset, method, progress).map_err(Error::of_fit)?;
    warnings.extend(trained.warnings(&method.candidates));
    Ok((trained.model, warnings))
}

/// A plan that is ready to run.
pub struct Experiment {
    pub plan: Plan,
    /// The warnings from reading the spec.
    pub warnings: Vec<String>,
    pub folder: Option<ResultFolder>,
    /// The method that each other is tested against, in place of all pairs.
    reference: Option<usize>,
}

pub struct RunOptions<'a> {
    pub cache: Option<&'a Cache>,
    /// Needs a cache, through which the shards hand their records back.
    pub slurm: Option<slurm::SlurmOptions<'a>>,
    /// Whether to list what each method said of each test row.
    pub predictions: bool,
}

pub enum RunOutcome {
    /// The report, and a message for each cause of a failed fit.
    Finished(Box<Report>, Vec<String>),
    /// Slurm has the jobs.
    Detached,
    Abandoned(String),
}

/// Where the method of this name stands in the plan, which was read from `spec`.
pub fn reference(
    plan: &Plan,
    name: Option<&str>,
    spec: &Path,
) -> Result<Option<usize>, InputError> {
    let methods = Vec::from_iter(plan.methods.iter().map(|method| &method.name));
    name.map(|name| find_reference(name, &methods, spec))
        .transpose()
}

impl Experiment {
    /// Claims the folder, so that this cannot fail after the fits. The plan has found its code.
    pub fn new(
        plan: Plan,
        warnings: Vec<String>,
        out: Option<PathBuf>,
        reference: Option<usize>,
    ) -> Result<Self, InputError> {
        let open = |out| ResultFolder::open(out, Command::Run, &plan.inputs);
        let folder = out.map(open).transpose()?;
        Ok(Self {
            plan,
            warnings,
            folder,
            reference,
        })
    }

    /// Fits what the cache lacks, and reports on all of it.
    pub fn run(&self, options: &RunOptions, observer: Observer) -> Result<RunOutcome, SlurmError> {
        let (plan, cache) = (&self.plan, options.cache);
        let mut state = resume(plan, cache, observer);
        match cache.zip(options.slurm.as_ref()) {
            Some((cache, slurm)) => match slurm::run(&mut state, cache, slurm, observer)? {
                SlurmOutcome::Complete => {}
                SlurmOutcome::Detached => return Ok(RunOutcome::Detached),
                SlurmOutcome::Abandoned(reason) => return Ok(RunOutcome::Abandoned(reason)),
            },
            None => local::run(&mut state, cache, observer),
        }
        // Jobs that were cancelled count as failed, and must not replace earlier results.
        cancel::checkpoint();
        let outcomes = state.into_outcomes();
        let mut report = render(plan, &outcomes, &self.warnings, self.reference);
        let predictions = options
            .predictions
            .then(|| test_predictions(plan, &outcomes));
        report.files.extend(predictions);
        Ok(RunOutcome::Finished(
            report.into(),
            runner::failures(plan, &outcomes),
        ))
    }

    pub fn publish(&self, report: &Report) -> Result<(), InputError> {
        let replace =
            |folder: &ResultFolder| folder.replace(&report.manifest, &report.files).map(drop);
        self.folder.iter().try_for_each(replace)
    }
}

/// Takes what the cache has, and says what is left.
pub(crate) fn resume<'a>(
    plan: &'a Plan,
    cache: Option<&Cache>,
    observer: Observer,
) -> RunState<'a> {
    let mut state = RunState::new(plan);
    let all = state.missing_jobs().len();
    cache.iter().for_each(|cache| state.restore(cache));
    let missing = state.missing_jobs().len();
    observer(RunEvent::Note(format!(
        "{}: {}, {}, {} ({} cached, {missing} to fit)",
        plan.name,
        counted(plan.datasets.len(), "data set"),
        counted(plan.methods.len(), "method"),
        counted(all, "job"),
        all - missing,
    )));
    state
}
