//! A saved model's predictions for the rows of a table.

use std::path::Path;

use rankbench_models::drift::{ColumnDrift, DriftCounts, FEWEST_ROWS};
use rankbench_models::metrics::Prediction;
use rankbench_models::model::Model;

use super::new_rows::{read_batches, read_new_rows};
use super::row_buffer::NewRows;
use crate::fault::{InputError, limits, quoted};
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
    if table.frame.rows() >= FEWEST_ROWS {
        let mut counts = model.drift_counts();
        counts.add(&table.frame, |at| table.unseen_count(at));
        table
            .warnings
            .extend(drift_warning(model, &counts, &table.path));
    }
    let predictions = predict(model, &table)?;
    Ok((table, predictions))
}

/// The same for one batch after another, so that memory does not grow with the rows. Rows that
/// are `to_be_sorted`, or that have queries or users, are one batch.
pub fn predict_in_batches(
    model: &Model,
    origin: &Origin,
    reading: &Reading,
    to_be_sorted: bool,
    mut visit: impl FnMut(NewRows, Vec<Prediction>) -> Result<(), InputError>,
) -> Result<(), InputError> {
    /// A number that the model gives, as a value and as text in a buffer that doubles.
    const NUMBER_BYTES: usize = 64;
    let is_whole = to_be_sorted || model.conventions.ranked_within().is_some();
    let bytes = if is_whole { usize::MAX } else { BATCH_BYTES };
    let numbers: usize = model
        .targets
        .iter()
        .map(|target| 3 + target.labels.len())
        .sum();
    let mut counts = model.drift_counts();
    read_batches(
        origin,
        &model.inputs(),
        &model.conventions,
        reading,
        bytes,
        &mut |mut batch| {
            counts.add(&batch.frame, |at| batch.unseen_count(at));
            if batch.is_last {
                batch
                    .warnings
                    .extend(drift_warning(model, &counts, &batch.path));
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

/// One line on the columns that the model relies on, and that have plainly moved.
fn drift_warning(model: &Model, counts: &DriftCounts, path: &Path) -> Option<String> {
    const NAMED: usize = 3;
    let mut moved = counts.drift();
    // Any users and items may be asked about, unless the model knows few of them.
    let is_chosen =
        |one: &ColumnDrift| model.conventions.is_user_or_item(&one.name) && one.unseen <= 0.5;
    moved.retain(|one| one.is_alarming() && !is_chosen(one));
    let describe =
        |one: &ColumnDrift| format!("{} has moved ({})", quoted(&one.name), one.change());
    let mut parts = Vec::from_iter(moved.iter().take(NAMED).map(describe));
    parts.extend((moved.len() > NAMED).then(|| format!("and {} more", moved.len() - NAMED)));
    let cause = format!("{}; `evaluate` tells more", parts.join(", "));
    (!moved.is_empty()).then(|| InputError::new(path, cause).to_string())
}

fn predict(model: &Model, table: &NewRows) -> Result<Vec<Prediction>, InputError> {
    finite(model.predict_all(&table.frame), &table.path, table.earlier)
}

/// Refuses a score that overflows. So many rows of the file came `earlier`.
pub(super) fn finite(
    predictions: Vec<Prediction>,
    path: &Path,
    earlier: usize,
) -> Result<Vec<Prediction>, InputError> {
    let overflows = |&row: &usize| predictions.iter().any(|one| !one.scores[row].is_finite());
    match (0..predictions[0].scores.len()).find(overflows) {
        Some(row) => Err(InputError::new(path, "the model's score overflows")
            .at(format!("data row {}", earlier + row + 1))
            .remedy("check that row for huge numbers")),
        None => Ok(predictions),
    }
}
