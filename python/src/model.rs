//! Fitted models.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rankbench::experiment;
use rankbench::output::{self, OutputCells, OutputOptions, OutputTable};
use rankbench::progress::{self, ProgressTracker};
use rankbench_models::data::TargetShape;
use rankbench_models::metrics::Prediction;
use rankbench_models::model::{Model, NamedTarget, TypedLabels};
use rankbench_models::{contract, store};
use rankbench_tables::dataset::{NewRows, predict_table};
use rankbench_tables::formats::Reading;
use rankbench_tables::model_file;
use rankbench_tables::schema::Origin;
use serde_json::json;

use crate::frames::PyTable;
use crate::host::{detached, on_this_thread, tracked, value_error};

/// The positions or values, the scores and the probabilities, each as native doubles.
type PredictionBytes = (Vec<u8>, Vec<u8>, Option<Vec<u8>>);
/// Its target's position, the column's name, and its positions or values.
type RangeColumn = (usize, String, Vec<u8>);
/// An effect, and the ends of its interval.
type Contrast = [Option<f64>; 3];
/// The base, and the parts as rows by the model's columns.
type ContributionBytes = (f64, Vec<u8>);
/// Its name; the input's column that it passes through; the target among whose labels its cells
/// are positions; whether they are places; and its cells.
type FrameColumn = (String, Option<String>, Option<usize>, bool, Vec<u8>);
/// The files, the text for a terminal, and the warnings.
type PageFiles = (Vec<(String, Vec<u8>)>, String, Vec<String>);

fn bytes<'a>(values: impl IntoIterator<Item = &'a f64>) -> Vec<u8> {
    values
        .into_iter()
        .flat_map(|value| value.to_ne_bytes())
        .collect()
}

// Pickles hold this name.
#[pyclass(frozen, name = "Fitted", module = "rankbench._native")]
pub struct PyModel(Model);

impl PyModel {
    fn predictions(
        &self,
        python: Python,
        table: PyTable,
        rows: usize,
        threads: usize,
    ) -> PyResult<(NewRows, Vec<Prediction>)> {
        let origin = Origin::Frame(table.frame()?);
        let predict = || Ok(predict_table(&self.0, &origin, &Reading::default())?);
        match rows <= contract::BATCH_ROWS {
            true => on_this_thread(python, predict),
            false => detached(python, threads, predict),
        }
    }
}

#[pymethods]
impl PyModel {
    #[new]
    fn new(file: &[u8]) -> PyResult<Self> {
        let unreadable = |error| value_error(model_file::unreadable("the pickle".as_ref(), &error));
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
        let target = |(target, shape): (&NamedTarget, &TargetShape)| {
            let typed = (target.typed.as_ref()).map(|typed| (&typed.values, &typed.classes));
            json!({"name": target.name, "kind": shape.kind, "labels": target.labels, "typed": typed})
        };
        let targets = Vec::from_iter(
            model
                .targets
                .iter()
                .zip(&model.pipeline.targets)
                .map(target),
        );
        let query = &model.conventions.query;
        json!({"columns": columns, "targets": targets, "query": query, "user": model.conventions.user, "item": model.conventions.item, "weight": model.conventions.weight, "costs": model.costs, "settings": model.settings})
            .to_string()
    }

    /// JSON: its coefficients in words, tables and plots, or null if it has none.
    fn summary(&self) -> String {
        json!(rankbench_report::summary(&self.0)).to_string()
    }

    /// The first of two rows against the second, if the model keeps a covariance; and the warnings.
    fn contrast(
        &self,
        python: Python,
        table: PyTable,
    ) -> PyResult<(Option<Vec<Contrast>>, Vec<String>)> {
        let origin = Origin::Frame(table.frame()?);
        let read = || Ok(predict_table(&self.0, &origin, &Reading::default())?);
        let (table, _) = on_this_thread(python, read)?;
        let unknown = |&at: &usize| table.unseen_count(at) > 0;
        if let Some(at) = (0..table.frame.columns.len()).find(unknown) {
            return Err(PyValueError::new_err(format!(
                "'{}' has a value that the model does not know; check its spelling",
                table.frame.columns[at].name
            )));
        }
        Ok((
            rankbench_report::contrast(&self.0, &table.frame),
            table.warnings,
        ))
    }

    /// `labels` has JSON for each target with labels: their values, and the positions of its classes.
    fn save(&self, python: Python, path: PathBuf, labels: Vec<Option<String>>) -> PyResult<()> {
        let mut model = self.0.clone();
        for (target, labels) in model.targets.iter_mut().zip(labels) {
            let Some(labels) = labels else { continue };
            let (values, classes) = serde_json::from_str(&labels)
                .map_err(|error| PyValueError::new_err(error.to_string()))?;
            target.typed = Some(TypedLabels { values, classes });
        }
        if !model.validate() {
            return Err(PyValueError::new_err(
                "`levels_` or `classes_` no longer fits the model",
            ));
        }
        on_this_thread(python, || Ok(model_file::save_model(&path, &model)?))
    }

    /// For each target a prediction; and the warnings.
    fn predict(
        &self,
        python: Python,
        table: PyTable,
        rows: usize,
        threads: usize,
    ) -> PyResult<(Vec<PredictionBytes>, Vec<String>)> {
        let (table, predictions) = self.predictions(python, table, rows, threads)?;
        let predictions = predictions.iter().map(|one| {
            (
                bytes(&one.values),
                bytes(&one.scores),
                one.probabilities.as_ref().map(bytes),
            )
        });
        Ok((predictions.collect(), table.warnings))
    }

    /// For each target, each row's place within its query; and the warnings.
    fn places(
        &self,
        python: Python,
        table: PyTable,
        rows: usize,
        threads: usize,
    ) -> PyResult<(Vec<Vec<usize>>, Vec<String>)> {
        let (table, predictions) = self.predictions(python, table, rows, threads)?;
        let places = |one: &Prediction| output::rank_within(table.queries.as_ref(), &one.scores).1;
        Ok((predictions.iter().map(places).collect(), table.warnings))
    }

    /// `low` and `high` of each target that has an order; and the warnings.
    fn ranges(
        &self,
        python: Python,
        table: PyTable,
        coverage: f64,
        each_rank: bool,
        threads: usize,
    ) -> PyResult<(Vec<RangeColumn>, Vec<String>)> {
        let origin = Origin::Frame(table.frame()?);
        detached(python, threads, || {
            let options = OutputOptions::new(&self.0, &[], Some(coverage), each_rank)?;
            let (table, predictions) = predict_table(&self.0, &origin, &Reading::default())?;
            let ends = predictions.iter().enumerate().flat_map(|(at, prediction)| {
                let columns = options.range(&self.0, at, prediction).into_iter();
                columns.map(move |(name, values)| (at, name, bytes(&values)))
            });
            Ok((ends.collect(), table.warnings))
        })
    }

    /// For each target its contributions; and the warnings.
    fn why(
        &self,
        python: Python,
        table: PyTable,
        background: PyTable,
        threads: usize,
    ) -> PyResult<(Vec<ContributionBytes>, Vec<String>)> {
        let [origin, background] = [table.frame()?, background.frame()?].map(Origin::Frame);
        let (model, reading) = (&self.0, &Reading::default());
        detached(python, threads, || {
            let (table, _) = predict_table(model, &origin, reading)?;
            let mut options = OutputOptions::default();
            let warnings = options.read_background(model, &background, reading)?;
            let all = options.contributions(model, &table.frame).into_iter();
            let all = all.map(|(base, parts)| (base, bytes(&parts)));
            Ok((all.collect(), [table.warnings, warnings].concat()))
        })
    }

    /// The columns of the command's output; the input's rows in its order; and the warnings.
    /// `table` comes with its number of rows, and `ranges` is `coverage` and `each_rank`.
    fn output(
        &self,
        python: Python,
        table: (PyTable, usize),
        score: Vec<(String, f64)>,
        ranges: (Option<f64>, bool),
        background: Option<PyTable>,
        threads: usize,
    ) -> PyResult<(Vec<FrameColumn>, Vec<usize>, Vec<String>)> {
        let ((table, rows), (coverage, each_rank)) = (table, ranges);
        let origin = Origin::Frame(table.frame()?);
        let background = background
            .map(PyTable::frame)
            .transpose()?
            .map(Origin::Frame);
        let (model, reading) = (&self.0, &Reading::default());
        let work = || {
            let mut options = OutputOptions::new(model, &score, coverage, each_rank)?;
            let mut warnings = match &background {
                Some(background) => options.read_background(model, background, reading)?,
                None => Vec::new(),
            };
            let (table, predictions) =
                predict_table(model, &origin, &options.reading(model, reading))?;
            let output = OutputTable::new(model, &table, &predictions, &options);
            let columns = output.columns.into_iter().map(|column| match column.cells {
                OutputCells::Passed(own, _) => {
                    (column.name, Some(own.to_owned()), None, false, Vec::new())
                }
                OutputCells::Labels(labels, positions) => {
                    let mut targets = model.targets.iter();
                    let target = targets.position(|one| std::ptr::eq(&one.labels[..], labels));
                    (column.name, None, target, false, bytes(&positions))
                }
                OutputCells::Numbers(numbers) => (column.name, None, None, false, bytes(&numbers)),
                OutputCells::Places(places) => {
                    let places = Vec::from_iter(places.into_iter().map(|place| place as f64));
                    (column.name, None, None, true, bytes(&places))
                }
            });
            warnings.extend_from_slice(&table.warnings);
            Ok((columns.collect(), output.order, warnings))
        };
        match rows <= contract::BATCH_ROWS && background.is_none() {
            true => on_this_thread(python, work),
            false => detached(python, threads, work),
        }
    }

    fn evaluate(
        &self,
        python: Python,
        table: PyTable,
        by: Vec<String>,
        threads: usize,
    ) -> PyResult<PageFiles> {
        let origin = Origin::Frame(table.frame()?);
        detached(python, threads, || {
            let card = rankbench_report::evaluate(&self.0, &origin, &Reading::default(), &by)?;
            Ok((card.files, card.terminal, card.warnings))
        })
    }

    fn explain(
        &self,
        python: Python,
        table: Option<PyTable>,
        threads: usize,
    ) -> PyResult<PageFiles> {
        let origin = table.map(PyTable::frame).transpose()?.map(Origin::Frame);
        detached(python, threads, || {
            let measure =
                |origin| rankbench_report::importance(&self.0, origin, &Reading::default());
            let measured = origin.as_ref().map(measure).transpose()?;
            let explanation = rankbench_report::explain(&self.0, measured);
            let (text, warnings) = (explanation.text(), explanation.warnings.clone());
            Ok((explanation.files(&self.0), text, warnings))
        })
    }
}

/// `spec` has one method, and one data set that is `table`. Gives the warnings too.
#[pyfunction]
pub fn fit(
    python: Python,
    spec: &str,
    table: PyTable,
    threads: usize,
    time_limit: Option<f64>,
) -> PyResult<(PyModel, Vec<String>)> {
    let progress = progress::start(time_limit);
    let tracker = ProgressTracker::of_fit(progress.clone()).into();
    let frame = table.frame()?;
    let fit = || experiment::fit_frame(spec, frame, None, &progress);
    let (model, warnings) = tracked(python, threads, &tracker, fit)?;
    Ok((PyModel(model), warnings))
}

#[pyfunction]
pub fn load(python: Python, path: PathBuf) -> PyResult<PyModel> {
    on_this_thread(python, || Ok(model_file::load_model(&path)?)).map(PyModel)
}
