//! A model, explained in words, tables and plots.

mod explanation;
mod features;
mod importance;
mod neighbours;
mod regression;

pub use explanation::Explanation;
use features::learned_features;
pub use importance::importance;
use rankbench_models::model::Model;
pub use regression::{Summary, contrast, summary};

use crate::text::listed;

/// `measured` is what was found on a table of rows, if one was given.
pub fn explain(model: &Model, measured: Option<Explanation>) -> Explanation {
    let features = learned_features(model);
    let parts = match model.regression() {
        // Its one learned feature only repeats its coefficients.
        Some(regression) => {
            let csv_files = features.map(|features| Explanation {
                csv_files: features.csv_files,
                ..Explanation::default()
            });
            [
                Some(regression::explain(model, &regression)),
                measured,
                csv_files,
            ]
        }
        None => [measured, features, neighbours::neighbours(model)],
    };
    let mut whole = (parts.into_iter().flatten()).fold(Explanation::default(), Explanation::and);
    if whole.findings.is_empty() {
        whole.findings =
            vec![
            format!("{} has no weights of columns to read.", model.method),
            format!("It is given {}.", listed(model.columns.iter().map(|one| &one.name))),
            "Add --data FILE, with labelled rows, to measure which of them it relies on and how."
                .to_owned(),
        ];
    }
    whole
}
