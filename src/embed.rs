//! What the Python package calls. It is no part of the library's interface, and may change.

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde_json::json;

use crate::io::manifest::Command;
use crate::io::output::{File, ResultFolder};
use crate::io::{self, InputError, Origin, Reading};
pub use crate::io::{Frame, Values};
use crate::learners::NamedModel;
pub use crate::metrics::Prediction;
use crate::runner::{self, Cache, Event, Ledger, local, slurm};
use crate::{cancel, cli, experiment, outside, report};

/// Stands for the file of a spec that is in none. It names the results.
const UNSAVED: &str = "experiment";
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        // The lines of a spec that we wrote ourselves would only mislead.
        Self(match (error.file == Path::new(UNSAVED), &error.remedy) {
            (true, Some(remedy)) => format!("{}\n  help: {remedy}", error.cause),
            (true, None) => error.cause,
            (false, _) => error.to_string(),
        })
    }
}

/// Names the interpreter that we run in: it serves outside methods, and starts Slurm's shards.
pub fn set_interpreter(path: PathBuf) {
    slurm::set_launcher(vec![path.clone().into(), "-m".into(), "rankbench".into()]);
    outside::set_default_interpreter(path);
}

/// The `rankbench` command, and its exit status.
pub fn command(arguments: Vec<OsString>) -> u8 {
    let status = cli::with_arguments(arguments);
    (0..=u8::MAX)
        .find(|&code| ExitCode::from(code) == status)
        .unwrap_or(1)
}

/// Does `work` on threads of its own (0 is one for each CPU), so that a fork of the host inherits
/// none. Meanwhile it asks `go_on`, and stops at its first error. The inner `None` is a panic.
pub fn supervised<T: Send, E>(
    threads: usize,
    work: impl FnOnce() -> T + Send,
    go_on: impl Fn() -> Result<(), E>,
) -> Result<Option<T>, E> {
    let flag = Arc::new(AtomicBool::new(false));
    let shared = Arc::clone(&flag);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    let Ok(pool) = pool
        .start_handler(move |_| cancel::obey(Arc::clone(&shared)))
        .build()
    else {
        return Ok(None);
    };
    let (sender, receiver) = mpsc::channel();
    pool.in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(catch_unwind(AssertUnwindSafe(work)).ok())));
        let mut interruption = None;
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Err(mpsc::RecvTimeoutError::Timeout) if interruption.is_some() => {
                    outside::end_all(|| ())
                }
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    interruption = go_on().err();
                    flag.store(interruption.is_some(), Ordering::Relaxed);
                }
                outcome => return interruption.map_or(Ok(outcome.ok().flatten()), Err),
            }
        }
    })
}

pub struct Model(NamedModel);

pub struct Predicted {
    /// One for each target.
    pub predictions: Vec<Prediction>,
    /// From 1 within each query, by the first target's score.
    pub ranks: Vec<usize>,
    pub warnings: Vec<String>,
}

impl Model {
    /// `spec` has one method, and one data set that is `frame`. Gives the warnings too.
    pub fn fit(spec: &str, frame: Frame) -> Result<(Self, Vec<String>), Error> {
        let (plan, mut warnings) =
            experiment::load_text(UNSAVED.as_ref(), spec, &[frame.into()], None)?;
        let [method] = &plan.methods[..] else {
            let remedy = "give each parameter one value, or list its candidates under `tune`";
            return Err(Error(format!(
                "a list of values makes several models\n  help: {remedy}"
            )));
        };
        if outside::is_within(&method.candidates) {
            return Err(Error("a model cannot hold outside code".to_owned()));
        }
        let trained = runner::train(&plan, &plan.datasets[0], method);
        let trained = trained.map_err(|error| Error(error.to_string()))?;
        warnings.extend(trained.warnings);
        Ok((Self(trained.named), warnings))
    }

    pub fn load(path: &Path) -> Result<Self, Error> {
        Ok(Self(io::load_model(path)?))
    }

    pub fn save(&self, path: &Path) -> Result<(), Error> {
        Ok(io::save_model(path, &self.0)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self(io::parse_model("the pickle".as_ref(), bytes)?))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        io::model_bytes(&self.0)
    }

    /// JSON: what it reads and predicts, and its settings.
    pub fn describe(&self) -> String {
        let named = &self.0;
        let columns: Vec<String> = io::model_columns(named)
            .into_iter()
            .map(|c| c.name)
            .collect();
        let (targets, query) = (&named.targets, &named.conventions.query);
        json!({"columns": columns, "targets": targets, "query": query, "settings": named.settings})
            .to_string()
    }

    pub fn predict(&self, frame: Frame) -> Result<Predicted, Error> {
        let origin = Origin::Frame(frame.into());
        let (table, predictions) = io::predict_table(&self.0, &origin, &Reading::default())?;
        Ok(Predicted {
            ranks: report::rank_within(table.queries.as_ref(), &predictions[0].scores).1,
            predictions,
            warnings: table.warnings,
        })
    }
}

pub enum Spec {
    File(PathBuf),
    /// YAML, and the frames that it names. Its paths start from the working folder.
    Text(String, Vec<Frame>),
}

pub struct RunOptions {
    pub out: Option<PathBuf>,
    pub seed: Option<u64>,
    /// The folder that holds the cache.
    pub cache: Option<PathBuf>,
    pub predictions: bool,
}

pub struct Results {
    pub files: Vec<File>,
    pub terminal: String,
    pub warnings: Vec<String>,
    pub failures: Vec<String>,
}

pub fn run(spec: Spec, options: &RunOptions) -> Result<Results, Error> {
    let (path, (mut plan, mut warnings)) = match spec {
        Spec::File(path) => (path.clone(), experiment::load(&path, options.seed)?),
        Spec::Text(text, frames) => {
            let frames: Vec<_> = frames.into_iter().map(Arc::new).collect();
            (
                UNSAVED.into(),
                experiment::load_text(UNSAVED.as_ref(), &text, &frames, options.seed)?,
            )
        }
    };
    plan.find_code(&path)?;
    let open = |out: PathBuf| ResultFolder::open(out, Command::Run, &plan.inputs);
    let folder = options.out.clone().map(open).transpose()?;
    let cache = options.cache.as_deref().map(Cache::open).transpose()?;
    let mut ledger = Ledger::new(&plan);
    cache.iter().for_each(|cache| ledger.restore(cache));
    let (sender, told) = mpsc::channel();
    local::run(&mut ledger, cache.as_ref(), &|event| {
        if let Event::Warning(warning) = event {
            drop(sender.send(warning));
        }
    });
    // Jobs that were cancelled count as failed, and must not replace earlier results.
    cancel::checkpoint();
    let outcomes = ledger.into_outcomes();
    let mut report = report::render(&plan, &outcomes, &warnings);
    (report.files).extend(
        options
            .predictions
            .then(|| report::test_predictions(&plan, &outcomes)),
    );
    if let Some(folder) = folder {
        folder.replace(&report.manifest, &report.files)?;
    }
    warnings.extend(told.try_iter().chain(report.warnings));
    Ok(Results {
        files: report.files,
        terminal: report.terminal,
        warnings,
        failures: runner::failures(&plan, &outcomes),
    })
}
