//! Features that may instead say how much a row counts.

use rankbench_models::data::{Dataset, Kind};

use super::names::{WeightHint, names_counts};
use super::question::{Question, SpecLine};
use crate::formats::Header;

/// About the feature `at`, which is the table's column `index`.
pub fn question(header: &Header, data: &Dataset, (at, index): (usize, usize)) -> Option<Question> {
    let (column, cells) = (&data.frame.columns[at], data.frame.cells.column(at));
    let hint = WeightHint::of(&column.name);
    if !(names_counts(&column.name) || hint.is_some())
        || column.kind != Kind::Number
        || !cells.iter().all(|&cell| cell >= 0.0)
    {
        return None;
    }
    let are_counts = cells.iter().all(|cell| cell.fract() == 0.0)
        && data.frame.columns.len() > 1
        && data.is_cross_table(Some(at));
    // The weight of a body does not have a mean of 1.
    let is_scaled = cells.mean().is_some_and(|mean| (mean - 1.0).abs() < 0.01);
    let (key, when, is_clear) = match hint {
        _ if are_counts => ("counts", "if a row stands for that many cases", true),
        Some(WeightHint::Plain) if !is_scaled => return None,
        hint => (
            "weight",
            "if it weighs the rows",
            hint? == WeightHint::Known || is_scaled,
        ),
    };
    let name = [&column.name];
    let answers = vec![
        SpecLine::new(key, &name, when),
        SpecLine::new("keep", &name, "if it is a true feature"),
    ];
    Some(Question {
        // A query's rows must agree on their weight.
        is_clear_for: (is_clear && data.queries.is_none()).then(|| column.name.clone()),
        ..Question::new(
            header.at_column(index, "it seems to say how much each row counts"),
            answers,
        )
    })
}
