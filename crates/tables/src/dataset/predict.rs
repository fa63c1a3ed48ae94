//! A saved model's predictions for the rows of a table.

use rankbench_models::metrics::Prediction;
use rankbench_models::model::Model;

use super::new_rows::{read_batches, read_new_rows};
use super::row_buffer::NewRows;
use crate::fault::{InputError, limits, listed};
use crate::formats::Reading;
use crate::schema::Origin;

/// Large enough to keep every thread busy.
const BATCH_BYTES: usize = 1 << 23;

/// The table as it was read, and a prediction for each target.
pub fn predict_table(
    model: &Model,
    origin: &Origin,
    reading: &Reading,
) -> Result<(NewRows, Vec<Prediction>), InputError> {
    let mut table = read_new_rows(origin, &model.inputs(), &model.conventions, reading)?;
    table.warnings.extend(unknown_columns(model, &table));
    let predictions = predict(model, &table)?;
    Ok((table, predictions))
}

/// The same for one batch after another, so that memory does not grow with the rows. Rows that
/// are `to_be_sorted`, or that have queries, are one batch.
pub fn predict_in_batches(
    model: &Model,
    origin: &Origin,
    reading: &Reading,
    to_be_sorted: bool,
    mut visit: impl FnMut(NewRows, Vec<Prediction>) -> Result<(), InputError>,
) -> Result<(), InputError> {
    /// A number that the model gives, as a value and as text in a buffer that doubles.
    const NUMBER_BYTES: usize = 64;
    let is_whole = to_be_sorted || model.conventions.query.is_some();
    let bytes = if is_whole { usize::MAX } else { BATCH_BYTES };
    let numbers: usize = model
        .targets
        .iter()
        .map(|target| 3 + target.labels.len())
        .sum();
    let mut unknown = None;
    read_batches(
        origin,
        &model.inputs(),
        &model.conventions,
        reading,
        bytes,
        &mut |mut batch| {
            if unknown.is_none() {
                unknown = unknown_columns(model, &batch);
                batch.warnings.extend(unknown.clone());
            }
            if is_whole {
                let rows = batch.frame.rows();
                let passed = batch
                    .others
                    .iter()
                    .flat_map(|(_, cells)| cells)
                    .map(|cell| 2 * cell.len());
                limits::check_room_for_all(
                    &batch.path,
                    rows,
                    rows * numbers * NUMBER_BYTES + passed.sum::<usize>(),
                )?;
            }
            let predictions = predict(model, &batch)?;
            visit(batch, predictions)
        },
    )
}

/// A warning, if most cells of some high-cardinality or text columns say nothing to the model.
fn unknown_columns(model: &Model, table: &NewRows) -> Option<String> {
    let columns = model.pipeline.encoders.unknown_columns(&table.frame);
    let names = Vec::from_iter(columns.iter().map(|&at| &model.columns[at].name));
    (!names.is_empty()).then(|| {
        let cause = format!("the model does not know most cells of {}", listed(&names));
        let warning = InputError::new(&table.path, cause);
        warning
            .remedy("check that they are written as in the training data")
            .to_string()
    })
}

fn predict(model: &Model, table: &NewRows) -> Result<Vec<Prediction>, InputError> {
    let predictions = model.predict_all(&table.frame);
    let overflows = |&row: &usize| predictions.iter().any(|one| !one.scores[row].is_finite());
    match (0..table.frame.rows()).find(overflows) {
        Some(row) => Err(InputError::new(&table.path, "the model's score overflows")
            .at(format!("data row {}", table.earlier + row + 1))
            .remedy("check that row for huge numbers")),
        None => Ok(predictions),
    }
}
