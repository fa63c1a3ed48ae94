//! A proportional-odds model's coefficients and odds ratios.

use rankbench_models::model::Coefficient;

use super::explanation::Explanation;
use crate::draw::table::{Cell, NONE, Table};
use crate::draw::{Axis, Intervals, MOST_ROWS, Plot};
use crate::folder::sheet;
use crate::folder::sheet::{Field, Sheet};
use crate::pages::page::Section;
use crate::stats::Estimate;
use crate::text::short;

/// The normal quantile of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// By how much one unit multiplies the odds of a higher rank, with Wald's interval.
fn odds_ratio(coefficient: &Coefficient) -> Estimate {
    let at = |errors: f64| (coefficient.estimate + errors).exp();
    Estimate {
        value: at(0.0),
        interval: (coefficient.standard_error).map(|error| (at(-Z * error), at(Z * error))),
    }
}

pub fn explain(coefficients: &[Coefficient]) -> Explanation {
    let (mut estimates, mut ratios) = (
        Sheet::new(&sheet::COEFFICIENTS),
        Sheet::new(&sheet::ODDS_RATIOS),
    );
    let caption = "Proportional odds: logit P(y <= j) = threshold j - x.w".to_owned();
    let header = ["Term", "Estimate", "SE", "Odds ratio", "95% interval"];
    let (mut table, mut plotted) = (Table::new(String::new(), caption, header, 1), Vec::new());
    for one in coefficients {
        let term = [Field::Text(&one.term)];
        estimates.row(
            &term,
            &[Field::of(one.estimate), Field::Number(one.standard_error)],
        );
        let ratio = (!one.is_threshold).then(|| odds_ratio(one));
        if let Some(ratio) = ratio {
            let (low, high) = ratio.interval.unzip();
            ratios.row(&term, &[Some(ratio.value), low, high].map(Field::Number));
            let is_drawable = [low, Some(ratio.value), high]
                .iter()
                .flatten()
                .all(|v| v.is_normal());
            plotted.extend(is_drawable.then(|| (one.term.clone(), ratio)));
        }
        let interval = ratio.and_then(|ratio| ratio.interval);
        let cells = [
            Some(one.term.clone()),
            Some(short(one.estimate)),
            one.standard_error.map(short),
            ratio.map(|ratio| short(ratio.value)),
            interval.map(|(low, high)| format!("{} to {}", short(low), short(high))),
        ];
        table.rows.push(
            cells
                .map(|text| Cell::new(text.as_deref().unwrap_or(NONE)))
                .into(),
        );
    }
    if coefficients.iter().all(|one| one.standard_error.is_none()) {
        let note = "For standard errors, fit again with `gamma: 0` and without `balanced`.";
        table.notes.push(note.to_owned());
    }
    plotted.truncate(MOST_ROWS);
    let label = "Odds ratio of a higher rank, for one unit";
    let chart = (!plotted.is_empty()).then(|| Intervals {
        axis: Axis::log(label),
        reference: Some(1.0),
        ..Intervals::single(label, plotted)
    });
    let sheets = vec![estimates.finish(), ratios.finish()];
    let plot = chart.map(|chart| Plot::new("odds-ratios", label, chart));
    Explanation {
        findings: vec![table.caption.clone()],
        sections: vec![Section {
            title: "Coefficients".to_owned(),
            tables: Vec::new(),
            plots: Vec::from_iter(plot),
        }],
        sheets,
        terminal: table.terminal(),
        warnings: Vec::new(),
    }
}
