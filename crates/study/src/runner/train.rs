//! One method fitted to the rows of one data set, as a model to keep.

use rankbench_models::contract::{FitError, Unsupported};
use rankbench_models::control::Progress;
use rankbench_models::model::{self, Calibrate, FitContext, Trained};
use rankbench_tables::schema::Origin;

use super::job;
use crate::plan::{Method, Plan, PlannedDataset};
use crate::{outside, saved};

pub fn train(
    plan: &Plan,
    dataset: &PlannedDataset,
    method: &Method,
    progress: &Progress,
) -> Result<Trained, FitError> {
    if outside::is_within(&method.candidates) {
        let name = &method.name;
        let cause = format!("'{name}' runs outside code, which a model file never holds");
        let remedy = "save that model with its own tools; `rankbench run` can still compare it";
        return Err(Unsupported::new(cause, remedy).into());
    }
    if saved::is_within(&method.candidates) {
        let cause = format!(
            "'{}' is a saved model, which is never fitted again",
            method.name
        );
        let remedy = "choose another method; `rankbench evaluate` judges a saved model";
        return Err(Unsupported::new(cause, remedy).into());
    }
    let context = FitContext {
        data: &dataset.data,
        rows: &training_rows(dataset),
        test_rows: &[],
        tuning: plan.tuning(),
        seed: job::seed(plan, 0),
        progress,
    };
    let calibrate = match plan.measures_ranges() {
        true => Calibrate::Always,
        false => Calibrate::IfCheap,
    };
    let mut trained = match dataset.validation_rows(0) {
        [] => model::fit(context, &[&method.candidates], calibrate).remove(0)?,
        validation => fit_validated(context, method, validation, calibrate)?,
    };
    trained.model.dataset.clone_from(&dataset.name);
    trained.model.method.clone_from(&method.name);
    Ok(trained)
}

fn fit_validated(
    context: FitContext,
    method: &Method,
    validation: &[usize],
    calibrate: Calibrate,
) -> Result<Trained, FitError> {
    let share = 1.0 - 1.0 / method.candidates.len() as f64;
    let tuning = context.progress.part(share).with_time_share(share);
    let first = FitContext {
        progress: &tuning,
        ..context
    };
    let choice = model::tune(first, &[&method.candidates], validation).remove(0)?;
    drop(tuning);
    let rest = FitContext {
        progress: &context.progress.part(1.0 - share),
        ..context
    };
    model::refit(rest, &[&method.candidates], vec![choice], calibrate).remove(0)
}

/// All rows, but for test and validation rows that came with the data: those stay fit for their jobs.
pub fn training_rows(dataset: &PlannedDataset) -> Vec<usize> {
    let is_held_out = dataset.fixed_test
        || !dataset.validation.is_empty()
        || matches!(dataset.table, Origin::Partitions(_));
    match dataset.data.given_splits.as_deref() {
        Some([first, ..]) if is_held_out => first.train.clone(),
        _ => (0..dataset.data.rows()).collect(),
    }
}
