//! A saved model's predictions for the rows of a table.

use rankbench_models::metrics::Prediction;
use rankbench_models::model::Model;

use super::new_rows::{NewRows, read_new_rows};
use crate::fault::InputError;
use crate::formats::Reading;
use crate::survey::Origin;

/// The table as it was read, and a prediction for each target.
pub fn predict_table(
    named: &Model,
    origin: &Origin,
    reading: &Reading,
) -> Result<(NewRows, Vec<Prediction>), InputError> {
    let table = read_new_rows(origin, &named.inputs(), &named.conventions, reading)?;
    let predictions = named.predict_all(&table.frame);
    let overflows = |&row: &usize| predictions.iter().any(|one| !one.scores[row].is_finite());
    match (0..table.frame.rows()).find(overflows) {
        Some(row) => Err(InputError::new(&table.path, "the model's score overflows")
            .at(format!("data row {}", row + 1))
            .remedy("check that row for huge numbers")),
        None => Ok((table, predictions)),
    }
}
