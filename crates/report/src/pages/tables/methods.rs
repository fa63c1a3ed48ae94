//! What each method of a run was.

use rankbench_study::plan::Plan;

use crate::draw::table::{Cell, Table};

pub fn settings(plan: &Plan) -> Table {
    let caption = "The settings of each method, defaults included.".to_owned();
    let mut table = Table::new("methods".to_owned(), caption, ["Method", "Settings"], 2);
    let shown = plan.reporting.tables.pick(0..plan.methods.len());
    for method in shown.into_iter().map(|m| &plan.methods[m]) {
        // What was tuned comes last, and an empty list or map says nothing.
        let mut settings = Vec::from_iter(
            method
                .settings()
                .filter(|key| key.1 != ["{}"] && key.1 != ["[]"]),
        );
        settings.sort_by_key(|(_, values)| values.len() > 1);
        let settings = settings.into_iter().map(|(key, values)| match &values[..] {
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
