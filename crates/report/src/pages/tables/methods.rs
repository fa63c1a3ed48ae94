//! What each method of a run was.

use rankbench_study::plan::Plan;

use crate::draw::table::{Cell, Table};

pub fn settings(plan: &Plan) -> Table {
    let caption = "The settings of each method, defaults included.".to_owned();
    let mut table = Table::new("methods".to_owned(), caption, ["Method", "Settings"], 2);
    for method in &plan.methods {
        let settings = method.settings().map(|(key, values)| match &values[..] {
            [value] => format!("{key}: {value}"),
            _ => format!("{key}: tuned over {}", method.tuned_over(key, &values)),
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
            "Tuning chose by {} on {}. choices.csv has each choice.",
            plan.tune_metric,
            plan.tuning_rows()
                .replace("folds", "folds of the training rows")
        ));
    }
    table
}
