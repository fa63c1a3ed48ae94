//! One method fitted to the rows of one data set, as a model to keep.

use super::job;
use crate::experiment::{Method, Plan, PlannedDataset};
use crate::io::Origin;
use crate::learners::{FitError, NamedModel};
use crate::optim::Status;
use crate::selection::{self, Selected};

pub struct Trained {
    pub named: NamedModel,
    pub selected: Selected,
    pub rows: usize,
    pub warnings: Vec<String>,
}

pub fn train(plan: &Plan, dataset: &PlannedDataset, method: &Method) -> Result<Trained, FitError> {
    let (data, seed) = (&dataset.data, job::seed(plan, 0));
    let rows = training_rows(dataset);
    let selected =
        selection::select(data, &rows, &[&method.candidates], plan.tuning(), seed).remove(0)?;
    let (chosen, model) = (&method.candidates[selected.chosen], selected.model.clone());
    let mut warnings = selected.notes.warnings.clone();
    if selected.report.status != Status::Converged {
        warnings.push(format!(
            "the fit stopped before it converged; {}",
            chosen.advice()
        ));
    }
    Ok(Trained {
        named: NamedModel::new(&dataset.name, &method.name, data, &rows, chosen, model),
        selected,
        rows: rows.len(),
        warnings,
    })
}

/// All rows, but for test rows that came with the data: those stay fit for testing the model.
fn training_rows(dataset: &PlannedDataset) -> Vec<usize> {
    let is_held_out = dataset.fixed_test || matches!(dataset.table, Origin::Partitions(_));
    match dataset.data.given_splits.as_deref() {
        Some([first, ..]) if is_held_out => first.train.clone(),
        _ => (0..dataset.data.rows()).collect(),
    }
}
