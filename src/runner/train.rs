//! One method fitted to all rows of one data set, as a model to keep.

use super::job;
use crate::data::Dataset;
use crate::experiment::{Method, Plan, PlannedDataset};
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
    let rows = every_row_once(data);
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

/// A folder of partitions holds the same rows in each of them, so its first is all of the data.
fn every_row_once(data: &Dataset) -> Vec<usize> {
    let Some([first, ..]) = data.given_splits.as_deref() else {
        return (0..data.rows()).collect();
    };
    let mut rows = [&first.train[..], &first.test[..]].concat();
    rows.sort_unstable();
    rows
}
