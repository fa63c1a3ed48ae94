//! The forest plot, and each threshold's own slopes.

use rankbench_models::contract::regression::{Regression, Slope, Term};

use super::assumption;
use super::effect::{effect, has_odds, labelled, stepped};
use crate::draw::{Axis, Intervals, LinePanel, Lines, MOST_ROWS, Plot, Series, Ticks};
use crate::stats::Estimate;

/// Slopes in the plot of thresholds.
const PANELS: usize = 12;

/// The axis of effects, and the value that means none.
pub fn axis(regression: &Regression) -> (Axis, f64) {
    match has_odds(regression) {
        true => (Axis::log("Odds ratio of a higher rank"), 1.0),
        false => (
            Axis::linear(format!("Slope on the {} scale", regression.link.name())),
            0.0,
        ),
    }
}

pub fn forest(regression: &Regression, target: &str) -> Option<Plot> {
    let (axis, none) = axis(regression);
    let mut rows = Vec::new();
    for term in &regression.terms {
        let base = |base| (format!("{base} (base)"), vec![Some(Estimate::point(none))]);
        rows.extend(term.base.iter().map(base));
        rows.extend(labelled(regression, term).into_iter().map(|(name, one)| {
            match effect(regression, one, term.step).filter(|shown| axis.shows(shown.value)) {
                Some(shown) => (name, vec![Some(shown)]),
                None => (format!("{name} (no estimate)"), vec![None]),
            }
        }));
    }
    let has_bars = rows
        .iter()
        .flat_map(|row| &row.1)
        .flatten()
        .any(|one| one.interval.is_some());
    let caption = format!(
        "Each term's effect on {target}, with the other columns held fixed{}. Right of the line is \
         toward higher ranks.{}",
        if has_bars {
            ", and its 95% interval"
        } else {
            ""
        },
        if rows.len() > MOST_ROWS {
            " The table has the rest."
        } else {
            ""
        }
    );
    let name = if has_odds(regression) {
        "odds-ratios"
    } else {
        "coefficients"
    };
    let chart = (!rows.is_empty()).then(|| Intervals {
        axis,
        rows,
        reference: Some(none),
        ..Intervals::default()
    });
    Some(Plot::new(name, caption, chart?))
}

pub fn by_threshold(regression: &Regression) -> Option<Plot> {
    let p = |term: &Term| (term.assumption).map_or(1.0, |test| assumption::p(regression, test));
    let mut terms = Vec::from_iter(
        regression
            .terms
            .iter()
            .filter(|term| term.assumption.is_some() && !term.has_spline),
    );
    terms.sort_by(|a, b| p(a).total_cmp(&p(b)));
    let panel = |term: &Term, slope: &Slope| {
        let mut own = Series::default();
        for (cut, &one) in (1..).map(f64::from).zip(&slope.separately) {
            if let Some(Estimate { value, interval }) = effect(regression, one, term.step) {
                own.points.push((cut, value));
                own.bars
                    .extend(interval.map(|(low, high)| [cut, low, high]));
            }
        }
        let shared = effect(regression, slope.estimates[0], term.step);
        let ends = [0.7, regression.thresholds.len() as f64 + 0.3];
        let level = shared
            .into_iter()
            .flat_map(|one| ends.map(|x| (x, one.value)));
        let shared = Series {
            dashed: true,
            ..Series::new(1, level)
        };
        LinePanel {
            title: stepped(term, slope),
            series: vec![shared, own],
        }
    };
    let slopes =
        (terms.iter()).flat_map(|&term| term.slopes.iter().map(move |slope| (term, slope)));
    let panels = Vec::from_iter(slopes.take(PANELS).map(|(term, slope)| panel(term, slope)));
    let cuts = (1..).zip(&regression.thresholds);
    let cuts = Vec::from_iter(cuts.map(|(number, (name, _))| format!("{number} is {name}")));
    let caption = format!(
        "Each threshold's own effect in Brant's test, with its 95% interval, beside the model's \
         one figure (dashed). The terms that fit it worst come first. Threshold {}.",
        cuts.join(", ")
    );
    let (y, none) = axis(regression);
    let chart = (!panels.is_empty()).then(|| Lines {
        x: Axis {
            ticks: Ticks::Whole,
            ..Axis::linear("Threshold")
        },
        y,
        panels,
        reference: Some(none),
        ..Lines::default()
    });
    Some(Plot::new("assumption", caption, chart?))
}
