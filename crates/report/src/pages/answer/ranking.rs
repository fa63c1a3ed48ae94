//! The answer as a table.

use rankbench_tables::fault::counted;

use crate::draw::table::{Cell, NONE, Table};
use crate::findings::leaderboard::{Comparison, Leaderboard, TestBasis, Verdict};
use crate::text::{exact, p_value, range_of};

const COLUMNS_WITHOUT_A_TEST: usize = 4;

pub fn table(board: &Leaderboard) -> Option<Table> {
    let (measure, baseline) = (board.analysis.measure, board.name(board.baseline));
    let (score, place) = match board.only() {
        Some(d) => (
            &*measure.title,
            board.analysis.scores.datasets[d].name.clone(),
        ),
        None => (
            "Mean rank",
            counted(board.analysis.families.len(), "data set"),
        ),
    };
    let mut table = Table::new(
        format!("ranking-{}", measure.slug),
        format!(
            "The methods by {} on {place}, each against {baseline}.",
            measure.heading()
        ),
        ["Method", score, "Verdict", "Behind by", "95% interval", "p"],
        1,
    );
    let (scores, comparisons) = (board.analysis.scores, &board.comparisons);
    let largest =
        |of: &dyn Fn(&Comparison) -> f64| comparisons.iter().map(|r| of(r).abs()).reduce(f64::max);
    let scale = largest(&|comparison| board.score(comparison.method))?
        .max(board.score(board.baseline).abs());
    // A method far behind must not round the close ones to 0.
    let nearest = comparisons[0].lead.value.abs();
    let lead_scale = nearest.max(largest(&|comparison| comparison.lead.value)? / 100.0);
    for &m in board.order.iter().filter(|&&m| scores.tables.shows(m)) {
        let rest = match comparisons.iter().find(|comparison| comparison.method == m) {
            Some(comparison) => [
                verdict_text(comparison),
                scores.figure(comparison.lead.value, lead_scale),
                range_of(comparison.lead, |end| scores.figure(end, lead_scale)),
                (comparison.test.as_ref()).map_or(NONE.to_owned(), |test| p_value(test.p)),
            ],
            None if m != board.baseline => continue,
            None if board.has_reference() => ["reference", "", "", ""].map(str::to_owned),
            None if m == board.order[0] => ["best", "", "", ""].map(str::to_owned),
            None => ["chosen", "", "", ""].map(str::to_owned),
        };
        let score = match board.only() {
            Some(_) => scores.figure(board.score(m), scale),
            None => format!("{:.2}", board.score(m)),
        };
        let cells = [board.name(m).to_owned(), score].into_iter().chain(rest);
        table.rows.push(cells.map(Cell::new).collect());
    }
    if comparisons
        .iter()
        .all(|comparison| comparison.test.is_none())
    {
        table.header.truncate(COLUMNS_WITHOUT_A_TEST);
        (table.rows.iter_mut()).for_each(|row| row.truncate(COLUMNS_WITHOUT_A_TEST));
    }
    let each = match board.basis {
        TestBasis::Each(_) => " on every data set",
        _ => "",
    };
    table.notes.push(format!(
        "Worse or better: p < 0.05 by the {}{each}, for that pair alone, as for a claim. As good: neither, and within {} with \
         probability 0.95, by the Bayesian form of that test. Unclear: none of these is shown.",
        board.test_name(),
        exact(measure.rope)
    ));
    table.notes.extend(scores.omitted());
    Some(table)
}

fn verdict_text(comparison: &Comparison) -> String {
    let slightly = if comparison.is_close() {
        "slightly "
    } else {
        ""
    };
    let all = comparison.tests.len();
    match (comparison.verdict, comparison.significant_counts()) {
        (Verdict::Worse, _) if all > 1 => format!("{slightly}worse on all {all}"),
        (Verdict::Better, _) if all > 1 => format!("{slightly}better on all {all}"),
        (Verdict::Worse, _) => format!("{slightly}worse"),
        (Verdict::Better, _) => format!("{slightly}better"),
        (Verdict::Equivalent, _) => "as good".to_owned(),
        (Verdict::Untested, _) => "untested".to_owned(),
        (Verdict::Unclear, [0, 0]) => "unclear".to_owned(),
        (Verdict::Unclear, [worse, 0]) => format!("worse on {worse} of {all}"),
        (Verdict::Unclear, [0, better]) => format!("better on {better} of {all}"),
        (Verdict::Unclear, [worse, better]) => format!("worse on {worse}, better on {better}"),
    }
}
