//! What each method of a run was.

use rankbench_study::plan::Plan;

use crate::draw::table::{Cell, Table};

pub fn settings(plan: &Plan) -> Table {
    let caption = "The settings of each method, defaults included.".to_owned();
    let mut table = Table::new("methods".to_owned(), caption, ["Method", "Settings"], 2);
    for method in &plan.methods {
        let settings = method.settings().map(|(key, values)| match &values[..] {
            [value] => format!("{key}: {value}"),
            _ => format!("{key}: tuned over {}", values.join(", ")),
        });
        let settings = settings.collect::<Vec<_>>().join("; ");
        table
            .rows
            .push(vec![Cell::new(&method.name), Cell::new(settings)]);
    }
    if plan
        .methods
        .iter()
        .any(|method| method.candidates.len() > 1)
    {
        table.notes.push(format!(
            "Tuning chose by {} on {} inner folds of the training rows. choices.csv has each choice.",
            plan.tune_metric, plan.tune_folds
        ));
    }
    table
}
