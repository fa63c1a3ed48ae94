//! `python:`, a scikit-learn estimator that is fitted in long-lived workers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use ndarray::{ArrayView2, Axis, aview1};
use rankbench_models::contract::ExternalCode;
use rankbench_models::data::{Column, Kind};
use rankbench_models::metrics::Prediction;
use serde::Serialize;
use serde_json::json;

use super::answer::Answer;
use super::failure::Failure;
use super::process::lock;
use super::provenance::{Provenance, Source};
use super::question::{Columns, Question, Runner};
use super::worker::{Reply, Worker};

const VARIABLE: &str = "RANKBENCH_PYTHON";
/// For starting and importing, which `timeout` does not count. Network file systems can be slow.
const LOAD_LIMIT: Duration = Duration::from_secs(600);

static DEFAULT_INTERPRETER: OnceLock<PathBuf> = OnceLock::new();

/// Names the interpreter to use in place of `python3`, unless `RANKBENCH_PYTHON` names another.
pub fn set_default_interpreter(path: PathBuf) {
    DEFAULT_INTERPRETER.get_or_init(|| path);
}

/// As the user would call it.
pub fn interpreter() -> PathBuf {
    let named = std::env::var_os(VARIABLE).filter(|name| !name.is_empty());
    let named = named.map(PathBuf::from);
    (named.or_else(|| DEFAULT_INTERPRETER.get().cloned())).unwrap_or_else(|| "python3".into())
}

pub fn locate_interpreter() -> Result<PathBuf, Failure> {
    let name = interpreter();
    which::which(&name).map_err(|_| {
        let cause = format!("the interpreter '{}' was not found", name.display());
        Failure::new(cause).remedy(format!(
            "install Python, or name an interpreter in {VARIABLE}, such as .venv/bin/python"
        ))
    })
}

/// Where a worker finds the class or function that makes the estimator.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Address {
    module: String,
    file: Option<String>,
    name: String,
    folder: String,
}

impl Address {
    /// From `package.Class`, `package:Class` or `file.py:Class`.
    pub fn of(code: &ExternalCode) -> Result<Self, Failure> {
        let (text, folder) = (code.words.join(" "), &code.folder);
        let is_name = |name: &str| {
            name.starts_with(|c: char| !c.is_numeric())
                && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        let parts = text.rsplit_once(':').or_else(|| text.rsplit_once('.'));
        let (holder, name) = parts.map_or(("", ""), |(a, b)| (a.trim(), b.trim()));
        let in_file = holder.ends_with(".py");
        if !is_name(name) || name == "py" || !(in_file || holder.split('.').all(is_name)) {
            return Err(Failure::new(format!("'{text}' names no estimator")).remedy(
                "write it as lightgbm.LGBMRegressor or my_method.py:MyRanker, and put its \
                 arguments under `params`",
            ));
        }
        let path = folder.join(holder);
        if in_file && !path.is_file() {
            return Err(Failure::new(format!("the file '{holder}' does not exist"))
                .remedy("give its path from the spec's folder"));
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self {
            module: if in_file { &stem } else { holder }.to_owned(),
            file: in_file.then(|| path.to_string_lossy().into_owned()),
            name: name.to_owned(),
            folder: folder.to_string_lossy().into_owned(),
        })
    }

    /// Whether it names a learner that handles categories and gaps itself.
    pub fn is_booster(&self) -> bool {
        let package = self
            .module
            .split('.')
            .next()
            .filter(|_| self.file.is_none());
        match package {
            Some("sklearn") => self.name.starts_with("HistGradientBoosting"),
            _ => matches!(package, Some("lightgbm" | "xgboost" | "catboost")),
        }
    }

    /// The folder whose modules it can import. Two such may each have their own `helpers.py`.
    fn home(&self) -> &Path {
        let file = self.file.as_deref().map(Path::new);
        file.and_then(Path::parent).unwrap_or(self.folder.as_ref())
    }
}

/// The idle workers of one run. A thread takes one for each fit, so there are never more than
/// threads for any one folder of methods.
#[derive(Default)]
pub struct Pool(Mutex<Vec<Loaded>>);

struct Loaded {
    worker: Worker,
    /// The estimators that it has imported, all of one home.
    addresses: Vec<Address>,
}

impl Pool {
    /// Lends a worker that has imported the estimator, and says whether it did so just now.
    fn lend<T>(
        &self,
        address: &Address,
        work: impl FnOnce(&mut Worker, bool) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut loaded = self.take(address)?;
        let is_new = !loaded.addresses.contains(address);
        if is_new {
            ask_about(&mut loaded.worker, "load", address)?;
            loaded.addresses.push(address.clone());
        }
        let result = work(&mut loaded.worker, is_new);
        lock(&self.0).push(loaded);
        result
    }

    fn take(&self, address: &Address) -> Result<Loaded, Failure> {
        let mut idle = lock(&self.0);
        idle.retain(|loaded| loaded.worker.is_alive());
        let at_home = |loaded: &Loaded| loaded.addresses[0].home() == address.home();
        let best = (idle.iter().position(|one| one.addresses.contains(address)))
            .or_else(|| idle.iter().position(at_home));
        if let Some(position) = best {
            return Ok(idle.swap_remove(position));
        }
        drop(idle);
        let interpreter = locate_interpreter()?;
        let worker = Worker::start(&interpreter).map_err(|error| {
            Failure::new(format!("cannot start {}: {error}", interpreter.display()))
                .remedy(format!("name a working interpreter in {VARIABLE}"))
        })?;
        Ok(Loaded {
            worker,
            addresses: Vec::new(),
        })
    }
}

fn ask_about(worker: &mut Worker, action: &str, address: &Address) -> Result<Reply, Failure> {
    let late = |limit: Duration| {
        Failure::new(format!("importing it took over {} s", limit.as_secs())).remedy(
            "keep what the module should only do as a script under `if __name__ == \"__main__\":`",
        )
    };
    let request = json!({"action": action, "estimator": address});
    worker.ask(request, &[], Some(LOAD_LIMIT), late)
}

pub struct Estimator {
    address: Address,
    pool: Arc<Pool>,
    versions: BTreeMap<String, String>,
    sources: Vec<Source>,
}

impl Estimator {
    /// Imports it in a worker, which then serves the fits.
    pub fn find(address: Address, pool: &Arc<Pool>) -> Result<Self, Failure> {
        let survey = pool.lend(&address, |worker, _| ask_about(worker, "survey", &address))?;
        let sources = (survey.files.into_iter()).map(|(name, path)| Source::read(name, path));
        Ok(Self {
            address,
            pool: Arc::clone(pool),
            versions: survey.versions,
            sources: sources.collect::<Result<_, _>>()?,
        })
    }

    fn fit(&self, worker: &mut Worker, question: &Question) -> Result<Prediction, Failure> {
        fn column(values: &[f64]) -> ArrayView2<'_, f64> {
            aview1(values).insert_axis(Axis(1))
        }
        let Question { train, asked, .. } = question;
        let mut arrays = vec![
            ("x", train.x.view()),
            ("y", column(&question.y)),
            ("asked", asked.x.view()),
        ];
        let roles = [
            ("weight", &train.weights),
            ("group", &train.groups),
            ("query", &train.queries),
        ];
        for (name, values) in roles {
            arrays.extend(values.as_deref().map(|values| (name, column(values))));
        }
        let request = json!({
            "action": "fit",
            "estimator": self.address,
            "params": question.params,
            "seed": question.seed,
            "labels": question.labels,
            "columns": match question.columns {
                Columns::Prepared(_) => None,
                Columns::Raw(columns) => Some(Vec::from_iter(columns.iter().map(describe))),
            },
        });
        let reply = worker.ask(request, &arrays, question.timeout, Failure::timeout)?;
        (answer(reply).and_then(|answer| answer.check(asked.x.nrows(), question.labels)))
            .map_err(|failure| worker.blame(failure))
    }
}

fn describe(column: &Column) -> serde_json::Value {
    let kind = match column.kind {
        Kind::Number => "number",
        Kind::Category(_) => "category",
        Kind::Date => "date",
        Kind::Text(_) => "text",
    };
    json!({"name": column.name, "kind": kind, "labels": column.labels()})
}

fn answer(mut reply: Reply) -> Result<Answer, Failure> {
    let mut column = |name| {
        let one = |array: ndarray::Array2<f64>| match array.ncols() {
            1 => Ok(array.into_iter().collect()),
            columns => Err(Failure::new(format!("predict gave {columns} columns"))
                .remedy("return one number for each row")),
        };
        reply.arrays.remove(name).map(one).transpose()
    };
    Ok(Answer {
        predictions: column("prediction")?,
        scores: column("score")?,
        probabilities: reply.arrays.remove("probabilities"),
    })
}

impl Runner for Estimator {
    fn provenance(&self) -> Provenance {
        Provenance::new(self.versions.clone(), &self.sources)
    }

    fn sources(&self) -> &[Source] {
        &self.sources
    }

    fn answer(&self, question: &Question) -> Result<Prediction, Failure> {
        self.pool.lend(&self.address, |worker, is_new| {
            if is_new {
                let unchanged = self.sources.iter().try_for_each(Source::check_unchanged);
                unchanged.inspect_err(|_| worker.retire())?;
            }
            self.fit(worker, question)
        })
    }
}
