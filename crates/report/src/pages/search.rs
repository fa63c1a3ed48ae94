//! What each method's search was given, and what it tried.

use rankbench_study::plan::{Method, Plan};
use rankbench_tables::write::File;
use serde_json::Value;

use crate::draw::table::{Cell, Table};
use crate::folder::csv_file::CsvValue::{Number, Text};
use crate::folder::csv_file::{self, CsvValue, CsvWriter};
use crate::scores::Run;
use crate::text::listed;

/// `trials.csv`, if some method was searched.
pub fn file(run: Run) -> Option<File> {
    let spelled = |method: &Method| {
        let spell = |value: Option<Value>| match value? {
            Value::String(text) => Some(text),
            other => Some(other.to_string()),
        };
        let keys = method.is_searched.then(|| method.tuned_values());
        let keys = keys.into_iter().flatten();
        Vec::from_iter(keys.map(|(key, all)| (key, Vec::from_iter(all.into_iter().map(spell)))))
    };
    let settings = Vec::from_iter(run.plan.methods.iter().map(spelled));
    let mut writer = CsvWriter::new(&csv_file::TRIALS);
    for outcome in run.outcomes {
        let job = [
            Text(&run.plan.datasets[outcome.dataset].name),
            Text(&run.plan.methods[outcome.method].name),
            CsvValue::count(outcome.split),
        ];
        let scores = outcome.result.iter().flat_map(|one| &one.inner_scores);
        for (trial, &score) in scores.enumerate() {
            for (key, values) in &settings[outcome.method] {
                let Some(text) = &values[trial] else { continue };
                let number = text.parse().ok().filter(|number: &f64| number.is_finite());
                let value = number.map_or(Text(text), CsvValue::of);
                writer.row(
                    &job,
                    &[CsvValue::count(trial), Text(key), value, Number(score)],
                );
            }
        }
    }
    writer.finish_unless_empty()
}

/// How many candidates each method had, if some method was searched.
pub fn budgets(plan: &Plan) -> Option<Table> {
    let most = plan.methods.iter().find(|method| method.is_searched);
    let most = most.and(plan.methods.iter().map(|m| m.candidates.len()).max())?;
    let caption = "The tuning budget of each method, on each split.".to_owned();
    let header = ["Method", "Tuned settings", "Candidates"];
    let mut table = Table::new("budgets".to_owned(), caption, header, 2);
    for method in &plan.methods {
        let mut keys = Vec::from_iter(method.tuned_values().into_keys());
        let members = method.candidates.iter().any(|one| !one.nested().is_empty());
        keys.extend(members.then(|| "its members, not counted here".to_owned()));
        keys.extend(keys.is_empty().then(|| "none".to_owned()));
        let count = method.candidates.len().to_string();
        let cells = [&method.name, &keys.join(", "), &count];
        table.rows.push(cells.map(Cell::new).into());
    }
    let fewer = plan.methods.iter().filter(|m| m.candidates.len() < most);
    let fewer = Vec::from_iter(fewer.map(|method| &method.name));
    table.notes.push(match fewer.is_empty() {
        true => format!("The budgets are equal: every method had {most} candidates."),
        false => format!(
            "The budgets differ: {} had fewer than {most} candidates.",
            listed(fewer)
        ),
    });
    Some(table)
}
