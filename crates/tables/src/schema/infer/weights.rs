//! Features that may instead say how much a row counts.

use rankbench_models::data::{Dataset, Kind};

use super::names::{WeightHint, names_counts};
use super::question::{Question, SpecLine};
use super::target::distinct;
use crate::formats::Header;

/// The size of a cross table that is found without the help of a name.
const FEWEST_CELLS: usize = 36;
const MOST_CELLS: usize = 40_000;
const MOST_COLUMNS: usize = 8;

/// About the feature `at`, which is the table's column `index`.
pub fn question(header: &Header, data: &Dataset, (at, index): (usize, usize)) -> Option<Question> {
    let (column, cells) = (&data.frame.columns[at], data.frame.cells.column(at));
    let hint = WeightHint::of(&column.name);
    // Under another name, it takes a small table whose other columns form a grid with the target.
    let may_count = || {
        let values = || distinct(cells.iter().copied()).len();
        (FEWEST_CELLS..MOST_CELLS).contains(&data.frame.cells.len())
            && data.frame.columns.len() <= MOST_COLUMNS
            && values() > 2 * data.targets[0].labels.len().max(2)
    };
    let is_named = names_counts(&column.name) || hint.is_some();
    if !(is_named || may_count())
        || column.kind != Kind::Number
        || !cells.iter().all(|&cell| cell >= 0.0)
    {
        return None;
    }
    let are_counts = cells.iter().all(|cell| cell.fract() == 0.0)
        && data.frame.columns.len() > 1
        && data.is_cross_table(Some(at))
        && (is_named || is_full_grid(data, at));
    // The weight of a body does not have a mean of 1.
    let is_scaled = cells.mean().is_some_and(|mean| (mean - 1.0).abs() < 0.01);
    let (key, when, is_clear) = match hint {
        _ if are_counts => ("counts", "if a row stands for that many cases", is_named),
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
        is_clear_for: Vec::from_iter(
            (is_clear && data.queries.is_none()).then(|| column.name.clone()),
        ),
        ..Question::new(
            header.at_column(index, "it seems to say how much each row counts"),
            answers,
        )
    })
}

/// Whether the table has a row for most combinations of the target and the features other than `but`.
fn is_full_grid(data: &Dataset, but: usize) -> bool {
    let others = (0..data.frame.columns.len()).filter(|&at| at != but);
    let values =
        others.map(|at| distinct(data.frame.cells.column(at).iter().copied()).len() as f64);
    data.rows() as f64 >= 0.8 * values.product::<f64>() * data.targets[0].labels.len() as f64
}
