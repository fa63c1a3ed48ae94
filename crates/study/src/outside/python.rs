//! `python:`, a scikit-learn estimator that is fitted in long-lived workers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use ndarray::{ArrayView2, Axis, aview1};
use rankbench_models::contract::ExternalCode;
use rankbench_models::control::Lap;
use rankbench_models::data::{Column, Kind};
use serde::Serialize;
use serde_json::json;

use super::error::OutsideError;
use super::output::{self, RawOutput};
use super::process::lock;
use super::provenance::{Provenance, SourceFile};
use super::request::{FitRequest, Fitted, RequestColumns, Runner};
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

pub fn locate_interpreter() -> Result<PathBuf, OutsideError> {
    let name = interpreter();
    which::which(&name).map_err(|_| {
        let cause = format!("the interpreter '{}' was not found", name.display());
        OutsideError::new(cause).remedy(format!(
            "install Python, or name an interpreter in {VARIABLE}, such as .venv/bin/python"
        ))
    })
}

/// Where a worker finds the class or function that makes the estimator.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ImportPath {
    module: String,
    file: Option<String>,
    name: String,
    folder: String,
}

impl ImportPath {
    /// From `package.Class`, `package:Class` or `file.py:Class`.
    pub fn of(code: &ExternalCode) -> Result<Self, OutsideError> {
        let (text, folder) = (code.words.join(" "), &code.folder);
        let is_name = |name: &str| {
            name.starts_with(|c: char| !c.is_numeric())
                && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        let parts = text.rsplit_once(':').or_else(|| text.rsplit_once('.'));
        let (holder, name) = parts.map_or(("", ""), |(a, b)| (a.trim(), b.trim()));
        let in_file = holder.ends_with(".py");
        if !is_name(name) || name == "py" || !(in_file || holder.split('.').all(is_name)) {
            return Err(
                OutsideError::new(format!("'{text}' names no estimator")).remedy(
                    "write it as lightgbm.LGBMRegressor or my_method.py:MyRanker, and put its \
                 arguments under `params`",
                ),
            );
        }
        let path = folder.join(holder);
        if in_file && !path.is_file() {
            return Err(
                OutsideError::new(format!("the file '{holder}' does not exist"))
                    .remedy("give its path from the spec's folder"),
            );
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
    fn import_folder(&self) -> &Path {
        let file = self.file.as_deref().map(Path::new);
        file.and_then(Path::parent).unwrap_or(self.folder.as_ref())
    }
}

/// The idle workers of one run. A thread takes one for each fit, so there are never more than
/// threads for any one folder of methods.
#[derive(Default)]
pub struct WorkerPool(Mutex<Vec<PooledWorker>>);

struct PooledWorker {
    worker: Worker,
    /// The estimators that it has imported, all from one folder.
    imports: Vec<ImportPath>,
}

impl WorkerPool {
    /// Runs `work` on a worker that has imported the estimator, and says whether it did so just now.
    fn with_worker<T>(
        &self,
        import: &ImportPath,
        work: impl FnOnce(&mut Worker, bool) -> Result<T, OutsideError>,
    ) -> Result<T, OutsideError> {
        let mut loaded = self.take(import)?;
        let is_new = !loaded.imports.contains(import);
        if is_new {
            request_action(&mut loaded.worker, "load", import)?;
            loaded.imports.push(import.clone());
        }
        let result = work(&mut loaded.worker, is_new);
        lock(&self.0).push(loaded);
        result
    }

    fn take(&self, import: &ImportPath) -> Result<PooledWorker, OutsideError> {
        let mut idle = lock(&self.0);
        idle.retain(|loaded| loaded.worker.is_alive());
        let shares_folder =
            |loaded: &PooledWorker| loaded.imports[0].import_folder() == import.import_folder();
        let best = (idle.iter().position(|one| one.imports.contains(import)))
            .or_else(|| idle.iter().position(shares_folder));
        if let Some(position) = best {
            return Ok(idle.swap_remove(position));
        }
        drop(idle);
        let interpreter = locate_interpreter()?;
        let worker = Worker::start(&interpreter).map_err(|error| {
            OutsideError::new(format!("cannot start {}: {error}", interpreter.display()))
                .remedy(format!("name a working interpreter in {VARIABLE}"))
        })?;
        Ok(PooledWorker {
            worker,
            imports: Vec::new(),
        })
    }
}

fn request_action(
    worker: &mut Worker,
    action: &str,
    import: &ImportPath,
) -> Result<Reply, OutsideError> {
    let on_timeout = |limit: Duration| {
        OutsideError::new(format!("importing it took over {} s", limit.as_secs())).remedy(
            "keep what the module should only do as a script under `if __name__ == \"__main__\":`",
        )
    };
    let request = json!({"action": action, "estimator": import});
    worker.request(request, &[], Some(LOAD_LIMIT), on_timeout)
}

pub struct Estimator {
    import: ImportPath,
    pool: Arc<WorkerPool>,
    versions: BTreeMap<String, String>,
    sources: Vec<SourceFile>,
}

impl Estimator {
    /// Imports it in a worker, which then serves the fits.
    pub fn find(import: ImportPath, pool: &Arc<WorkerPool>) -> Result<Self, OutsideError> {
        let provenance = pool.with_worker(&import, |worker, _| {
            request_action(worker, "provenance", &import)
        })?;
        let sources =
            (provenance.files.into_iter()).map(|(name, path)| SourceFile::read(name, path));
        Ok(Self {
            import,
            pool: Arc::clone(pool),
            versions: provenance.versions,
            sources: sources.collect::<Result<_, _>>()?,
        })
    }

    fn fit(&self, worker: &mut Worker, request: &FitRequest) -> Result<Fitted, OutsideError> {
        fn column(values: &[f64]) -> ArrayView2<'_, f64> {
            aview1(values).insert_axis(Axis(1))
        }
        let FitRequest { train, test, .. } = request;
        let mut arrays = vec![
            ("x", train.x.view()),
            ("y", request.y.view()),
            ("test", test.x.view()),
        ];
        let roles = [
            ("weight", &train.weights),
            ("group", &train.groups),
            ("query", &train.queries),
            ("task", &train.tasks),
            ("test_task", &test.tasks),
        ];
        for (name, values) in roles {
            arrays.extend(values.as_deref().map(|values| (name, column(values))));
        }
        let message = json!({
            "action": "fit",
            "estimator": self.import,
            "params": request.params,
            "seed": request.seed,
            "labels": Vec::from_iter(request.targets.iter().map(|target| target.labels.len())),
            "joint": request.joint,
            "columns": match request.columns {
                RequestColumns::Prepared(_) => None,
                RequestColumns::Raw(columns) => Some(Vec::from_iter(columns.iter().map(describe))),
            },
        });
        let mut reply = worker.request(message, &arrays, request.timeout, OutsideError::timeout)?;
        let predictions = output::check_all(request, |target| raw_output(&mut reply, target));
        Ok(Fitted {
            predictions: predictions.map_err(|error| worker.with_stderr(error))?,
            time: reply.seconds.map(|[fitting, predicting]| Lap {
                seconds: fitting + predicting,
                predicting,
            }),
            warning: reply.warning,
        })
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

fn raw_output(reply: &mut Reply, target: usize) -> Result<RawOutput, OutsideError> {
    let mut take = |name: &str| reply.arrays.remove(&format!("{name}:{target}"));
    let mut column = |name| {
        let one = |array: ndarray::Array2<f64>| match array.ncols() {
            1 => Ok(array.into_iter().collect()),
            columns => Err(OutsideError::new(format!("predict gave {columns} columns"))
                .remedy("return one number for each row")),
        };
        take(name).map(one).transpose()
    };
    Ok(RawOutput {
        predictions: column("prediction")?,
        scores: column("score")?,
        probabilities: take("probabilities"),
    })
}

impl Runner for Estimator {
    fn provenance(&self) -> Provenance {
        Provenance::new(self.versions.clone(), &self.sources)
    }

    fn sources(&self) -> &[SourceFile] {
        &self.sources
    }

    fn fit_predict(&self, request: &FitRequest) -> Result<Fitted, OutsideError> {
        self.pool.with_worker(&self.import, |worker, is_new| {
            if is_new {
                let unchanged = self
                    .sources
                    .iter()
                    .try_for_each(SourceFile::check_unchanged);
                unchanged.inspect_err(|_| worker.discard())?;
            }
            self.fit(worker, request)
        })
    }
}
