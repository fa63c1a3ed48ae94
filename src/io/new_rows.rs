//! A saved model's predictions for the rows of a table.

use ndarray::{ArrayView2, Axis};

use super::{Features, InputError, Origin, Reading, read_features};
use crate::data::Column;
use crate::learners::NamedModel;
use crate::metrics::Prediction;

/// The columns that a model reads: its features, and then that of its tasks.
pub fn model_columns(named: &NamedModel) -> Vec<Column> {
    named.columns.iter().chain(&named.task).cloned().collect()
}

/// `x` has the [`model_columns`].
pub fn predict_cells(named: &NamedModel, x: ArrayView2<f64>) -> Vec<Prediction> {
    let (x, tasks) = x.split_at(Axis(1), named.columns.len());
    let unknown = named.tasks().len();
    let task = |&cell: &f64| {
        if cell.is_nan() {
            unknown
        } else {
            cell as usize
        }
    };
    let tasks: Vec<usize> = tasks.iter().map(task).collect();
    let rows: Vec<usize> = (0..x.nrows()).collect();
    (named.model).predict(x.as_standard_layout().view(), &tasks, &rows)
}

/// The table as it was read, and a prediction for each target.
pub fn predict_table(
    named: &NamedModel,
    origin: &Origin,
    reading: &Reading,
) -> Result<(Features, Vec<Prediction>), InputError> {
    let table = read_features(origin, &model_columns(named), &named.conventions, reading)?;
    let predictions = predict_cells(named, table.x.view());
    let overflows = |&row: &usize| predictions.iter().any(|one| !one.scores[row].is_finite());
    match (0..table.x.nrows()).find(overflows) {
        Some(row) => Err(InputError::new(&table.path, "the model's score overflows")
            .at(format!("data row {}", row + 1))
            .remedy("check that row for huge numbers")),
        None => Ok((table, predictions)),
    }
}
