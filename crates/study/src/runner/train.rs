//! One method fitted to the rows of one data set, as a model to keep.

use rankbench_models::contract::{FitError, Unsupported};
use rankbench_models::control::Progress;
use rankbench_models::model::{self, Calibrate, FitContext, Trained};
use rankbench_tables::schema::Origin;

use super::job;
use crate::outside;
use crate::plan::{Method, Plan, PlannedDataset};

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
    let mut trained = model::fit(context, &[&method.candidates], calibrate).remove(0)?;
    trained.model.dataset.clone_from(&dataset.name);
    trained.model.method.clone_from(&method.name);
    Ok(trained)
}

/// All rows, but for test rows that came with the data: those stay fit for testing the model.
pub fn training_rows(dataset: &PlannedDataset) -> Vec<usize> {
    let is_held_out = dataset.fixed_test || matches!(dataset.table, Origin::Partitions(_));
    match dataset.data.given_splits.as_deref() {
        Some([first, ..]) if is_held_out => first.train.clone(),
        _ => (0..dataset.data.rows()).collect(),
    }
}
