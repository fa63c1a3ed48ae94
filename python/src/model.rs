//! Fitted models.

use std::path::PathBuf;

use pyo3::prelude::*;
use rankbench_models::model::Model;
use rankbench_study::{outside, plan, runner};
use rankbench_tables::dataset::predict_table;
use rankbench_tables::fault::InputError;
use rankbench_tables::formats::Reading;
use rankbench_tables::model_file;
use rankbench_tables::survey::Origin;
use serde_json::json;

use crate::frames::{Table, frame};
use crate::host::{UNSAVED, detached, refusal};

/// The positions or values, the scores and the probabilities, each as native doubles.
type Prediction = (Vec<u8>, Vec<u8>, Option<Vec<u8>>);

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
        model_file::parse_model("the pickle".as_ref(), file)
            .map(Self)
            .map_err(refusal)
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (model_file::model_bytes(&self.0),)
    }

    /// JSON: what it reads and predicts, and its settings.
    fn describe(&self) -> String {
        let model = &self.0;
        let columns = Vec::from_iter(model.inputs().into_iter().map(|column| column.name));
        let (targets, query) = (&model.targets, &model.conventions.query);
        json!({"columns": columns, "targets": targets, "query": query, "settings": model.settings})
            .to_string()
    }

    fn save(&self, python: Python, path: PathBuf) -> PyResult<()> {
        detached(python, 1, || model_file::save_model(&path, &self.0))
    }

    /// For each target a prediction; each row's place within its query; and the warnings.
    fn predict(
        &self,
        python: Python,
        table: Table,
        threads: usize,
    ) -> PyResult<(Vec<Prediction>, Vec<usize>, Vec<String>)> {
        let origin = Origin::Frame(frame(table)?.into());
        let (table, predictions) = detached(python, threads, || {
            predict_table(&self.0, &origin, &Reading::default())
        })?;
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
}

/// `spec` has one method, and one data set that is `table`. Gives the warnings too.
#[pyfunction]
pub fn fit(
    python: Python,
    spec: &str,
    table: Table,
    threads: usize,
) -> PyResult<(Fitted, Vec<String>)> {
    let frames = [frame(table)?.into()];
    detached(python, threads, || {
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
        let trained = runner::train(&plan, &plan.datasets[0], method)
            .map_err(|error| InputError::new(UNSAVED, error.to_string()))?;
        warnings.extend(trained.warnings(&method.candidates));
        Ok((Fitted(trained.model), warnings))
    })
}

#[pyfunction]
pub fn load(python: Python, path: PathBuf) -> PyResult<Fitted> {
    detached(python, 1, || model_file::load_model(&path)).map(Fitted)
}
