//! The answer as a table.

use rankbench_tables::fault::counted;

use crate::draw::table::{Cell, NONE, Table};
use crate::findings::field::{Basis, Field, Rival, Standing};
use crate::text::{exact, on_scale, p_value, range};

/// The tables of each metric have the rest.
const MOST_ROWS: usize = 12;
const COLUMNS_WITHOUT_A_TEST: usize = 4;

/// The best rivals, and the choice among them.
pub fn shown<'a>(field: &'a Field) -> Vec<&'a Rival> {
    let is_shown =
        |&(place, rival): &(usize, &Rival)| place + 1 < MOST_ROWS || rival.method == field.choice;
    let shown = field.rivals.iter().enumerate().filter(is_shown);
    shown.map(|(_, rival)| rival).collect()
}

pub fn table(field: &Field) -> Option<Table> {
    let (measure, anchor) = (field.analysis.measure, field.name(field.anchor));
    let (figure, place) = match field.only() {
        Some(d) => (
            &*measure.title,
            field.analysis.scores.datasets[d].name.clone(),
        ),
        None => (
            "Mean rank",
            counted(field.analysis.families.len(), "data set"),
        ),
    };
    let mut table = Table::new(
        format!("ranking-{}", measure.slug),
        format!(
            "The methods by {} on {place}, each against {anchor}.",
            measure.heading()
        ),
        [
            "Method",
            figure,
            "Verdict",
            "Behind by",
            "95% interval",
            "p",
        ],
        1,
    );
    let rivals = shown(field);
    let largest = |of: &dyn Fn(&Rival) -> f64| rivals.iter().map(|r| of(r).abs()).reduce(f64::max);
    let scale = largest(&|rival| field.figure(rival.method))?.max(field.figure(field.anchor).abs());
    // A method far behind must not round the close ones to 0.
    let nearest = rivals[0].lead.value.abs();
    let lead_scale = nearest.max(largest(&|rival| rival.lead.value)? / 100.0);
    for &m in &field.order {
        let rest = match rivals.iter().find(|rival| rival.method == m) {
            Some(rival) => [
                verdict(rival),
                on_scale(rival.lead.value, lead_scale),
                range(rival.lead, lead_scale),
                (rival.test.as_ref()).map_or(NONE.to_owned(), |test| p_value(test.p)),
            ],
            None if m != field.anchor => continue,
            None if field.has_reference() => ["reference", "", "", ""].map(str::to_owned),
            None if m == field.order[0] => ["best", "", "", ""].map(str::to_owned),
            None => ["chosen", "", "", ""].map(str::to_owned),
        };
        let figure = match field.only() {
            Some(_) => on_scale(field.figure(m), scale),
            None => format!("{:.2}", field.figure(m)),
        };
        let cells = [field.name(m).to_owned(), figure].into_iter().chain(rest);
        table.rows.push(cells.map(Cell::new).collect());
    }
    if rivals.iter().all(|rival| rival.test.is_none()) {
        table.header.truncate(COLUMNS_WITHOUT_A_TEST);
        (table.rows.iter_mut()).for_each(|row| row.truncate(COLUMNS_WITHOUT_A_TEST));
    }
    let each = match field.basis {
        Basis::Each(_) => " on every data set",
        _ => "",
    };
    table.notes.push(format!(
        "Worse or better: p < 0.05 by the {}{each}, for that pair alone, as for a claim. As good: neither, and within {} with \
         probability 0.95, by the Bayesian form of that test. Unclear: none of these is shown.",
        field.test_name(),
        exact(measure.rope)
    ));
    if rivals.len() < field.rivals.len() {
        let note = format!("Only {} of the methods are shown.", table.rows.len());
        table.notes.push(note);
    }
    Some(table)
}

fn verdict(rival: &Rival) -> String {
    let slightly = if rival.is_close() { "slightly " } else { "" };
    let all = rival.tests.len();
    match (rival.standing, rival.clear()) {
        (Standing::Worse, _) if all > 1 => format!("{slightly}worse on all {all}"),
        (Standing::Better, _) if all > 1 => format!("{slightly}better on all {all}"),
        (Standing::Worse, _) => format!("{slightly}worse"),
        (Standing::Better, _) => format!("{slightly}better"),
        (Standing::Equivalent, _) => "as good".to_owned(),
        (Standing::Untested, _) => "untested".to_owned(),
        (Standing::Unclear, [0, 0]) => "unclear".to_owned(),
        (Standing::Unclear, [worse, 0]) => format!("worse on {worse} of {all}"),
        (Standing::Unclear, [0, better]) => format!("better on {better} of {all}"),
        (Standing::Unclear, [worse, better]) => format!("worse on {worse}, better on {better}"),
    }
}
