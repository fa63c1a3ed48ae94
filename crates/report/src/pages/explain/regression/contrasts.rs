//! The effects of splines and of columns that interact, at named values and as curves.

use rankbench_models::contract::regression::{Contrast, Curve, Regression};

use super::effect::{cells, effect, has_odds};
use super::plots::axis;
use crate::draw::table::{Cell, NONE, Table};
use crate::draw::{Axis, Intervals, LinePanel, Lines, Plot, Series};
use crate::text::file_stem;

pub fn table(regression: &Regression) -> Option<Table> {
    let caption = "The effect of each column that interacts or is a spline, at named values.";
    let first = if has_odds(regression) {
        "Odds ratio"
    } else {
        "Estimate"
    };
    let header = ["Contrast", "At", first, "95% interval", "p"];
    let row = |one: &Contrast| {
        let [.., p, effect, interval] = cells(regression, one.estimate, 1.0);
        let texts = [
            Some(one.name.clone()),
            Some(one.at.clone()),
            effect,
            interval,
            p,
        ];
        Vec::from(texts.map(|text| Cell::new(text.as_deref().unwrap_or(NONE))))
    };
    (!regression.contrasts.is_empty()).then(|| Table {
        rows: regression.contrasts.iter().map(row).collect(),
        ..Table::new("contrasts".to_owned(), caption.to_owned(), header, 2)
    })
}

/// Of the columns that interact and are no splines.
pub fn forest(regression: &Regression) -> Option<Plot> {
    let (axis, none) = axis(regression);
    let has_curve = |one: &&Contrast| {
        regression
            .curves
            .iter()
            .any(|curve| curve.column == one.column)
    };
    let row = |one: &Contrast| {
        let shown =
            effect(regression, one.estimate, 1.0).filter(|shown| axis.shows(shown.value))?;
        Some((format!("{}, at {}", one.name, one.at), vec![Some(shown)]))
    };
    let rows = Vec::from_iter(
        regression
            .contrasts
            .iter()
            .filter(|one| !has_curve(one))
            .filter_map(row),
    );
    let chart = (!rows.is_empty()).then(|| Intervals {
        axis,
        rows,
        reference: Some(none),
        ..Intervals::default()
    });
    let caption = "The effect of each column that interacts, at values of the others. Right of the line \
                   is toward higher ranks.";
    Some(Plot::new("contrasts", caption, chart?))
}

/// One for each spline.
pub fn curves(regression: &Regression) -> Vec<Plot> {
    let series = |(style, curve): (usize, &Curve)| {
        let mut series = Series {
            style,
            is_band: true,
            ..Series::default()
        };
        for &(x, estimate) in &curve.points {
            if let Some(shown) = effect(regression, estimate, 1.0) {
                series.points.push((x, shown.value));
                (series.bars).extend(shown.interval.map(|(low, high)| [x, low, high]));
            }
        }
        series
    };
    let plot = |(number, curves): (usize, &[Curve])| {
        let (
            Curve {
                column, reference, ..
            },
            (y, none),
        ) = (&curves[0], axis(regression));
        let series = Vec::from_iter(curves.iter().enumerate().map(series));
        let band = match series.iter().any(|one| !one.bars.is_empty()) {
            true => ", and its 95% band",
            false => "",
        };
        let caption = format!(
            "The effect of {column} against {column}={reference}, with the other columns held fixed{band}."
        );
        let conditions = curves.iter().map(|curve| curve.at.clone());
        let has_points = series.iter().any(|one| !one.points.is_empty());
        let chart = Lines {
            x: Axis::linear(column),
            y,
            legend: conditions.filter(|at| !at.is_empty()).collect(),
            panels: vec![LinePanel {
                series,
                ..LinePanel::default()
            }],
            reference: Some(none),
        };
        has_points.then(|| {
            Plot::new(
                format!("curve-{number}-{}", file_stem(column)),
                caption,
                chart,
            )
        })
    };
    let splines = regression.curves.chunk_by(|a, b| a.column == b.column);
    (1..).zip(splines).filter_map(plot).collect()
}
