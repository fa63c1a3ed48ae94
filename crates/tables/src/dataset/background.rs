//! The rows that a model's scores are compared with, to explain them.

use rankbench_models::explain::{Background, Scorer};
use rankbench_models::model::Model;

use super::new_rows::read_weighted_rows;
use crate::fault::InputError;
use crate::formats::Reading;
use crate::schema::Origin;

/// A sample of a table that has the model's columns, and the warnings from reading it.
pub fn read_background(
    model: &Model,
    scorer: &Scorer,
    origin: &Origin,
    reading: &Reading,
) -> Result<(Background, Vec<String>), InputError> {
    // No row is ranked here, so the queries are not missed.
    let mut conventions = model.conventions.clone();
    conventions.query = None;
    let table = read_weighted_rows(origin, &model.inputs(), &conventions, reading)?;
    let refusal = |cause, remedy| InputError::new(&table.path, cause).remedy(remedy);
    let background = Background::of(model, scorer, &table.frame, table.weights.as_deref())
        .ok_or_else(|| {
            refusal(
                "there are no rows to compare with",
                "give usual rows, such as the training data",
            )
        })?;
    match background.bases().iter().all(|base| base.is_finite()) {
        true => Ok((background, table.warnings)),
        false => Err(refusal(
            "the model's score overflows",
            "check the rows for huge numbers",
        )),
    }
}
