//! Outside methods as learners: their keys, and a fit that predicts at once, since it keeps no model.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use rankbench_models::contract::{
    Context, Domain, ExternalCode, Fit, FitError, Key, Learner, Params, Range, Size, Training,
    Unsupported, Value, register, requirements,
};
use rankbench_models::control::Lap;
use rankbench_models::data::Dataset;
use rankbench_models::decide::Decision;
use rankbench_models::prepare::Preprocessing;
use rankbench_models::prepare::encode::{EncoderOptions, EncodingMode};
use serde::Serialize;

use super::dependencies;
use super::error::OutsideError;
use super::process::lock;
use super::provenance::SourceFile;
use super::python::ImportPath;
use super::request::{FitRequest, Fitted, Runner};
use super::response::FitResponse;

register!(|context| Outside::new(OutsideKind::Python, context));
register!(|context| Outside::new(OutsideKind::Command, context));

const NO_LIMIT: &str = "none";
const SECONDS: Range = Range {
    words: "a number of seconds above 0 and below 1e9",
    holds: |seconds| seconds > 0.0 && seconds < 1e9,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum OutsideKind {
    Python,
    Command,
}

/// What a `python` method is given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
enum ColumnMode {
    /// Raw for the boosters that are known to handle them.
    Auto,
    Raw,
    Prepared,
}

const COLUMNS: [(&str, ColumnMode); 3] = [
    ("auto", ColumnMode::Auto),
    ("raw", ColumnMode::Raw),
    ("prepared", ColumnMode::Prepared),
];

#[derive(Clone, Debug, Serialize)]
pub struct Outside {
    pub kind: OutsideKind,
    pub code: ExternalCode,
    params: Params,
    columns: ColumnMode,
    /// The files that it reads, beside those that are found without being told.
    depends: Option<ExternalCode>,
    /// In seconds, for each fit.
    timeout: Option<f64>,
    standardize: bool,
    balanced: bool,
    /// One fit gets all targets, and the tasks.
    pub(super) joint: bool,
    #[serde(skip)]
    pub(super) found: FoundCode,
}

/// Filled when the code has been found, which only a run does. Copies of a learner share it.
#[derive(Clone, Default)]
pub(super) struct FoundCode {
    pub runner: Arc<OnceLock<Arc<dyn Runner>>>,
    /// For each name in any copy's `params` or `depends`, its files as they were when the run began.
    files: Arc<Mutex<BTreeMap<String, Vec<SourceFile>>>>,
}

impl fmt::Debug for FoundCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.runner.get().map(|runner| runner.provenance()).fmt(f)
    }
}

impl Outside {
    fn new(kind: OutsideKind, context: Context) -> Self {
        Self {
            kind,
            code: ExternalCode::default(),
            params: Params::default(),
            columns: ColumnMode::Auto,
            depends: None,
            timeout: None,
            standardize: context.standardize,
            balanced: false,
            joint: false,
            found: FoundCode::default(),
        }
    }

    pub fn takes_raw_columns(&self) -> bool {
        match (self.kind, self.columns) {
            (OutsideKind::Python, ColumnMode::Auto) => {
                ImportPath::of(&self.code).is_ok_and(|a| a.is_booster())
            }
            (_, columns) => columns == ColumnMode::Raw,
        }
    }

    /// Nothing tells which files a program reads, unless the spec does.
    pub fn may_be_cached(&self) -> bool {
        self.kind == OutsideKind::Python || self.depends.is_some()
    }

    fn dependencies(&self) -> impl Iterator<Item = &str> {
        (self.depends.iter()).flat_map(|code| code.words.iter().map(String::as_str))
    }

    pub(super) fn read_named_files(&self) -> Result<(), OutsideError> {
        let (folder, mut files) = (&self.code.folder, lock(&self.found.files));
        let in_params = dependencies::texts(self.params.map()).into_iter();
        let in_params = in_params.filter(|text| folder.join(text).is_file());
        for name in in_params.chain(self.dependencies()) {
            if !files.contains_key(name) {
                files.insert(name.to_owned(), dependencies::read(name, folder)?);
            }
        }
        Ok(())
    }

    pub(super) fn named_files(&self) -> Vec<SourceFile> {
        self.files_of(
            dependencies::texts(self.params.map())
                .into_iter()
                .chain(self.dependencies()),
        )
    }

    fn timed_fit(&self, training: &Training, request: &FitRequest) -> Result<Fitted, OutsideError> {
        let runner = self.found.runner.get().expect("a run finds the code first");
        let Some(stopwatch) = training.progress.stopwatch else {
            return runner.fit_predict(request);
        };
        stopwatch.outside(|| {
            let fitted = runner.fit_predict(request);
            let time = fitted.as_ref().ok().and_then(|fitted| fitted.time);
            (fitted, time.unwrap_or(Lap::UNKNOWN))
        })
    }

    fn files_of<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<SourceFile> {
        let files = lock(&self.found.files);
        names
            .filter_map(|name| files.get(name))
            .flatten()
            .cloned()
            .collect()
    }
}

impl Learner for Outside {
    fn name(&self) -> &'static str {
        match self.kind {
            OutsideKind::Python => "python",
            OutsideKind::Command => "command",
        }
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        let domain = match self.kind {
            OutsideKind::Python => Domain::Name,
            OutsideKind::Command => Domain::Words,
        };
        let (name, code) = (self.name(), Value::ExternalCode(self.code.clone()));
        let timeout = self.timeout.map_or(Value::Word(NO_LIMIT), Value::Number);
        let seconds = Domain::NumberOrWord(SECONDS, NO_LIMIT);
        let (depends, has_depends) = (
            self.depends.clone().unwrap_or_default(),
            self.depends.is_some(),
        );
        let mut keys = vec![
            Key::new(name, domain, code, |value| {
                if let Value::ExternalCode(code) = value {
                    (self.code, self.found) = (code.clone(), FoundCode::default());
                }
            }),
            Key::params(&mut self.params),
            Key::new("timeout", seconds, timeout, |value| {
                self.timeout = match value {
                    Value::Number(seconds) => Some(*seconds),
                    _ => None,
                }
            }),
            Key::flag("balanced", &mut self.balanced),
            Key::flag("joint", &mut self.joint),
            Key::flag("standardize", &mut self.standardize),
            Key::new(
                "depends",
                Domain::Words,
                Value::ExternalCode(depends),
                |value| {
                    if let Value::ExternalCode(files) = value {
                        self.depends = Some(files.clone());
                    }
                },
            )
            .only_with("a list of files", has_depends),
        ];
        if self.kind == OutsideKind::Python {
            keys.push(Key::word("columns", &mut self.columns, &COLUMNS));
        }
        keys
    }

    fn validate(&self) -> Result<(), (&'static str, Unsupported)> {
        let is_absent = |name: &&str| !self.code.folder.join(name).exists();
        if let Some(name) = self.dependencies().find(is_absent) {
            let cause = format!("the file '{name}' does not exist");
            return Err((
                "depends",
                Unsupported::new(cause, "give its path from the spec's folder"),
            ));
        }
        let error = match self.kind {
            OutsideKind::Python => ImportPath::of(&self.code).err(),
            OutsideKind::Command => self.code.words.is_empty().then(|| {
                OutsideError::new("no program is named").remedy("add `command: [Rscript, polr.R]`")
            }),
        };
        error.map_or(Ok(()), |error| {
            let remedy = error.remedy.unwrap_or_default();
            Err((self.name(), Unsupported::new(error.cause, remedy)))
        })
    }

    fn check(&self, data: &Dataset) -> Result<(), Unsupported> {
        if self.joint && self.balanced && data.targets.len() > 1 {
            let cause = "`balanced` weighs the rows for one target, and a `joint` fit has several";
            return Err(Unsupported::new(cause, "remove `balanced`"));
        }
        requirements::can_balance(self.balanced, data)
    }

    fn uses_tasks(&self) -> bool {
        self.joint
    }

    fn encoder_options(&self) -> EncoderOptions {
        self.preprocessing()
            .map_or(EncodingMode::Raw, |_| EncodingMode::Smooth)
            .into()
    }

    fn preprocessing(&self) -> Option<Preprocessing> {
        (!self.takes_raw_columns()).then_some(Preprocessing {
            standardize: self.standardize,
            rbf: None,
        })
    }

    /// Unless it is joint, each target is learned by itself.
    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        let failed = |error: OutsideError| FitError::Outside(error.to_string());
        let (params, timeout) = (self.params.map(), self.timeout.map(Duration::from_secs_f64));
        let count = training.data.targets.len();
        let at_once = if self.joint { count } else { 1 };
        let (mut predictions, mut warnings) = (Vec::new(), Vec::new());
        for first in (0..count).step_by(at_once) {
            let targets = first..first + at_once;
            let request = FitRequest::new(
                training,
                targets,
                self.joint,
                self.balanced,
                params,
                timeout,
            )?;
            let fitted = self.timed_fit(training, &request).map_err(failed)?;
            predictions.extend(fitted.predictions);
            warnings.extend(fitted.warning);
        }
        (self.files_of(self.dependencies()).iter())
            .try_for_each(SourceFile::check_unchanged)
            .map_err(failed)?;
        let mut fit = Fit::direct(FitResponse::new(training.test_rows, predictions));
        fit.notes.warnings = warnings;
        Ok(fit)
    }

    fn decision(&self) -> Decision {
        Decision {
            balanced: self.balanced,
            ..Decision::default()
        }
    }

    /// Nothing is known of the method, so this takes it for a hundred trees.
    fn cost(&self, size: Size) -> f64 {
        const PER_CELL: f64 = 2000.0;
        PER_CELL * size.rows * size.features() * size.data.targets.len() as f64
    }

    /// The table here, there and once more within the method, and an interpreter with its libraries.
    fn memory(&self, size: Size) -> f64 {
        const INTERPRETER: f64 = 150e6;
        INTERPRETER + 3.0 * Size::NUMBER * size.data.rows() as f64 * size.features()
    }
}
