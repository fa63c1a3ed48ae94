//! Each saved model of a plan, with each data set's rows as it reads them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use ndarray::Axis;
use rankbench_models::contract::{FitError, Unsupported};
use rankbench_models::data::{Dataset, Frame};
use rankbench_models::model::{Model, Record};
use rankbench_models::store;
use rankbench_tables::dataset::read_for_model;
use rankbench_tables::fault::InputError;
use rankbench_tables::model_file;
use rankbench_tables::schema::Source;

/// Follows the name of the method.
pub const CAVEAT: &str = "is a saved model, and its training rows are unknown: its score means \
    something only if it never saw these test rows";

/// By the positions of a method and a data set in the plan.
#[derive(Debug, Default)]
pub struct SavedModels(BTreeMap<(usize, usize), ModelOnRows>);

#[derive(Debug)]
struct ModelOnRows {
    model: Arc<Model>,
    /// The data set's rows, with the model's inputs as the only columns.
    frame: Frame,
    /// For each of the data set's targets, the model's.
    targets: Vec<usize>,
    /// Of the model, and of those rows: the data set's own hash knows nothing of columns it drops.
    hashes: [String; 2],
}

impl SavedModels {
    /// Loads a method's file, and reads `datasets` for it. `error` points at the method in its spec.
    /// Gives the warnings.
    pub(crate) fn add<'a>(
        &mut self,
        (method, file): (usize, &Path),
        error: &dyn Fn(String) -> InputError,
        datasets: impl Iterator<Item = (&'a str, &'a Source, &'a Dataset)>,
        hash_rows: fn(&Dataset) -> String,
    ) -> Result<Vec<String>, InputError> {
        let model = Arc::new(model_file::load_model(file)?);
        let bytes = store::to_bytes(&model).expect("it was read from a file");
        let (hash, mut warnings) = (blake3::hash(&bytes).to_hex().to_string(), Vec::new());
        for (at, (name, source, data)) in datasets.enumerate() {
            let refuse = |cause: String, remedy: String| {
                error(format!("this model does not suit '{name}': {cause}")).remedy(remedy)
            };
            let rows = read_for_model(&model, source, data, &refuse)?;
            warnings.extend(rows.warnings);
            let read = Dataset::new(rows.frame, Vec::new());
            let one = ModelOnRows {
                model: Arc::clone(&model),
                hashes: [hash.clone(), hash_rows(&read)],
                frame: read.frame,
                targets: rows.targets,
            };
            self.0.insert((method, at), one);
        }
        Ok(warnings)
    }

    /// That of the model, and that of the rows as it reads them.
    pub fn hashes(&self, method: usize, dataset: usize) -> Option<&[String; 2]> {
        Some(&self.0.get(&(method, dataset))?.hashes)
    }

    /// Its predictions of these rows, if the method is a saved model.
    pub fn record(
        &self,
        method: usize,
        dataset: usize,
        rows: &[usize],
    ) -> Option<Result<Record, FitError>> {
        let ModelOnRows {
            model,
            frame,
            targets,
            ..
        } = self.0.get(&(method, dataset))?;
        let cells = frame.cells.select(Axis(0), rows);
        let all = model.predict_to_score(&Frame {
            columns: frame.columns.clone(),
            cells: cells.as_standard_layout().into_owned(),
        });
        let predictions = Vec::from_iter(targets.iter().map(|&at| all[at].clone()));
        let mut scores = predictions.iter().flat_map(|one| &one.scores);
        Some(match scores.all(|score| score.is_finite()) {
            true => Ok(Record::without_fit(predictions)),
            false => Err(Unsupported::new(
                "the model's score overflows",
                "check the rows for huge numbers",
            )
            .into()),
        })
    }
}
