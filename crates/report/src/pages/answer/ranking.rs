//! The answer as a table.

use rankbench_tables::fault::counted;

use crate::draw::table::{Cell, NONE, Table};
use crate::findings::field::{Field, Rival, Standing};
use crate::text::{exact, on_scale, p_value, range};

/// The tables of each metric have the rest.
const MOST_ROWS: usize = 12;

pub fn table(field: &Field) -> Option<Table> {
    let measure = field.analysis.measure;
    let (figure, place) = match field.only {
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
        format!("The methods by {} on {place}.", measure.heading()),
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
    let largest =
        |of: &dyn Fn(&Rival) -> f64| field.rivals.iter().map(|r| of(r).abs()).reduce(f64::max);
    let scale = largest(&|rival| field.figure(rival.method))?.max(field.figure(field.best).abs());
    let lead_scale = largest(&|rival| rival.lead.value)?;
    let figure = |m: usize| match field.only {
        Some(_) => on_scale(field.figure(m), scale),
        None => format!("{:.2}", field.figure(m)),
    };
    table.rows.push(
        [
            field.name(field.best),
            &figure(field.best),
            "best",
            "",
            "",
            "",
        ]
        .map(Cell::new)
        .into(),
    );
    for rival in field.rivals.iter().take(MOST_ROWS - 1) {
        let test = rival.test.as_ref().filter(|_| !field.is_by_dataset());
        let cells = [
            field.name(rival.method),
            &figure(rival.method),
            match rival.standing {
                Standing::Worse => "worse",
                Standing::Equivalent => "as good",
                Standing::Unclear => "unclear",
                Standing::Untested => "untested",
            },
            &on_scale(rival.lead.value, lead_scale),
            &range(rival.lead, lead_scale),
            &test.map_or(NONE.to_owned(), |test| p_value(test.p_adjusted)),
        ];
        table.rows.push(cells.map(Cell::new).into());
    }
    let worse = match field.is_by_dataset() {
        true => "clearly worse on some data set and clearly better on none",
        false => "p is under 0.05 after Holm's adjustment",
    };
    table.notes.push(format!(
            "Worse: {worse}. As good: not worse, and within {} of the best with probability 0.95. Unclear: neither is shown.",
            exact(measure.rope)
        ));
    if field.rivals.len() >= MOST_ROWS {
        table
            .notes
            .push(format!("Only the best {MOST_ROWS} methods are shown."));
    }
    Some(table)
}
