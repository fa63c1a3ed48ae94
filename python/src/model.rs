//! Fitted models.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rankbench::progress::{self, Tracker};
use rankbench_models::model::{Model, NamedTarget, TypedLabels};
use rankbench_models::{contract, store};
use rankbench_study::{outside, plan, runner};
use rankbench_tables::dataset::{predict_table, read_background};
use rankbench_tables::fault::InputError;
use rankbench_tables::formats::Reading;
use rankbench_tables::model_file;
use rankbench_tables::schema::Origin;
use serde_json::json;

use crate::frames::{Table, frame};
use crate::host::{UNSAVED, briefly, detached, refusal, tracked};

/// The positions or values, the scores and the probabilities, each as native doubles.
type Prediction = (Vec<u8>, Vec<u8>, Option<Vec<u8>>);

/// Each row's low end and high end, in turn.
type Ranges = Vec<u8>;
/// The base, and the parts as rows by the model's columns.
type Contributions = (f64, Vec<u8>);

fn unsuited(fault: contract::Unsupported) -> InputError {
    InputError::new(UNSAVED, fault.cause).remedy(fault.remedy)
}

fn bytes<'a>(values: impl IntoIterator<Item = &'a f64>) -> Vec<u8> {
    values
        .into_iter()
        .flat_map(|value| value.to_ne_bytes())
        .collect()
}

#[pyclass(frozen, module = "rankbench._native")]
pub struct Fitted(Model);

#[pymethods]
impl Fitted {
    #[new]
    fn new(file: &[u8]) -> PyResult<Self> {
        let unreadable = |error| refusal(model_file::unreadable("the pickle".as_ref(), &error));
        store::from_bytes(file).map(Self).map_err(unreadable)
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>,)> {
        let bytes = store::to_bytes(&self.0);
        Ok((bytes.map_err(|error| PyValueError::new_err(error.to_string()))?,))
    }

    /// JSON: what it reads and predicts, and its settings.
    fn describe(&self) -> String {
        let model = &self.0;
        let inputs = model.inputs();
        let own = model.conventions.by_source(&inputs);
        let columns = Vec::from_iter(own.iter().map(|set| &inputs[set[0]].name));
        let target = |target: &NamedTarget| {
            let typed = (target.typed.as_ref()).map(|typed| (&typed.values, &typed.classes));
            json!({"name": target.name, "labels": target.labels, "typed": typed})
        };
        let targets = Vec::from_iter(model.targets.iter().map(target));
        let query = &model.conventions.query;
        json!({"columns": columns, "targets": targets, "query": query, "costs": model.costs, "settings": model.settings})
            .to_string()
    }

    /// JSON: its coefficients in words, tables and plots, or null if it has none.
    fn summary(&self) -> String {
        json!(rankbench_report::summary(&self.0)).to_string()
    }

    /// `labels` is JSON for the first target: its labels' values, and the positions of its classes.
    fn save(&self, python: Python, path: PathBuf, labels: Option<&str>) -> PyResult<()> {
        let mut model = self.0.clone();
        if let Some(labels) = labels {
            let (values, classes) = serde_json::from_str(labels)
                .map_err(|error| PyValueError::new_err(error.to_string()))?;
            model.targets[0].typed = Some(TypedLabels { values, classes });
        }
        if !model.validate() {
            return Err(PyValueError::new_err(
                "`levels_` or `classes_` no longer fits the model",
            ));
        }
        briefly(python, || model_file::save_model(&path, &model))
    }

    /// For each target a prediction; each row's place within its query; and the warnings.
    fn predict(
        &self,
        python: Python,
        table: Table,
        rows: usize,
        threads: usize,
    ) -> PyResult<(Vec<Prediction>, Vec<usize>, Vec<String>)> {
        let origin = Origin::Frame(frame(table)?.into());
        let predict = || predict_table(&self.0, &origin, &Reading::default());
        let (table, predictions) = match rows <= contract::BATCH_ROWS {
            true => briefly(python, predict),
            false => detached(python, threads, predict),
        }?;
        let (_, places) =
            rankbench_report::rank_within(table.queries.as_ref(), &predictions[0].scores);
        let predictions = predictions.iter().map(|one| {
            (
                bytes(&one.values),
                bytes(&one.scores),
                one.probabilities.as_ref().map(bytes),
            )
        });
        Ok((predictions.collect(), places, table.warnings))
    }

    /// For each target that has an order, its ranges; and the warnings.
    fn ranges(
        &self,
        python: Python,
        table: Table,
        coverage: f64,
        threads: usize,
    ) -> PyResult<(Vec<Option<Ranges>>, Vec<String>)> {
        let origin = Origin::Frame(frame(table)?.into());
        detached(python, threads, || {
            let limits = self.0.limits(coverage).map_err(unsuited)?;
            let (table, predictions) = predict_table(&self.0, &origin, &Reading::default())?;
            let ends = predictions.iter().zip(limits).map(|(prediction, limit)| {
                let (limit, rows) = (limit?, 0..prediction.values.len());
                Some(bytes(&Vec::from_iter(
                    rows.flat_map(|row| prediction.range(row, limit)),
                )))
            });
            Ok((ends.collect(), table.warnings))
        })
    }

    /// For each target its contributions; and the warnings.
    fn why(
        &self,
        python: Python,
        table: Table,
        background: Table,
        threads: usize,
    ) -> PyResult<(Vec<Contributions>, Vec<String>)> {
        let [origin, background] =
            [frame(table)?, frame(background)?].map(|one| Origin::Frame(one.into()));
        let (model, reading) = (&self.0, &Reading::default());
        detached(python, threads, || {
            let (table, _) = predict_table(model, &origin, reading)?;
            let (background, warnings) = read_background(model, &background, reading)?;
            let all = background.contributions(&table.frame, &|rows| model.scores(rows));
            let own = model.conventions.by_source(&table.frame.columns);
            let all = all.iter().map(|one| (one.base, bytes(&one.of_sets(&own))));
            Ok((all.collect(), [table.warnings, warnings].concat()))
        })
    }
}

/// `spec` has one method, and one data set that is `table`. Gives the warnings too.
#[pyfunction]
pub fn fit(
    python: Python,
    spec: &str,
    table: Table,
    threads: usize,
    time_limit: Option<f64>,
) -> PyResult<(Fitted, Vec<String>)> {
    let progress = progress::start(time_limit);
    let tracker = Tracker::of_fit(progress.clone()).into();
    let frames = [frame(table)?.into()];
    tracked(python, threads, &tracker, || {
        let (plan, mut warnings) = plan::load_text(UNSAVED.as_ref(), spec, &frames, None)?;
        let [method] = &plan.methods[..] else {
            return Err(
                InputError::new(UNSAVED, "a list of values makes several models")
                    .remedy("give each parameter one value, or list its candidates under `tune`"),
            );
        };
        if outside::is_within(&method.candidates) {
            return Err(InputError::new(UNSAVED, "a model cannot hold outside code"));
        }
        let trained = runner::train(&plan, &plan.datasets[0], method, &progress)
            .map_err(|error| InputError::new(UNSAVED, error.to_string()))?;
        warnings.extend(trained.warnings(&method.candidates));
        Ok((Fitted(trained.model), warnings))
    })
}

#[pyfunction]
pub fn load(python: Python, path: PathBuf) -> PyResult<Fitted> {
    briefly(python, || model_file::load_model(&path)).map(Fitted)
}
