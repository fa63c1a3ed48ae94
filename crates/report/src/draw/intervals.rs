//! Estimates with their intervals, a row for each name, on one shared axis.

use super::axis::{Axis, Scale};
use super::canvas::{Anchor, BAND, Canvas, GREY, GRID, INK, MARGIN, WIDTH, color};
use super::font;
use super::font::NORMAL;
use super::plot::Chart;
use crate::stats::Estimate;

/// More rows than this would not fit a page, or a reader's patience.
pub const MOST_ROWS: usize = 100;

#[derive(Clone, Default)]
pub struct Intervals {
    pub axis: Axis,
    /// The name of each series; empty for a single one.
    pub legend: Vec<String>,
    /// A name, and an estimate for each series.
    pub rows: Vec<(String, Vec<Option<Estimate>>)>,
    /// A last row that sums up the others.
    pub total: Option<(String, Vec<Option<Estimate>>)>,
    /// A value to rule a line at.
    pub reference: Option<f64>,
    /// A range to shade.
    pub band: Option<(f64, f64)>,
}

impl Intervals {
    pub fn single(label: &str, rows: impl IntoIterator<Item = (String, Estimate)>) -> Self {
        Self {
            axis: Axis::linear(label),
            rows: rows
                .into_iter()
                .map(|(name, estimate)| (name, vec![Some(estimate)]))
                .collect(),
            ..Self::default()
        }
    }

    pub fn add_total(&mut self, estimates: Vec<Option<Estimate>>) {
        self.total = Some(("Across data sets".to_owned(), estimates));
    }
}

/// The values that an axis must hold to show these.
pub fn extent<'a>(estimates: impl IntoIterator<Item = &'a Option<Estimate>>) -> Vec<f64> {
    let ends = |estimate: &Estimate| {
        let (low, high) = estimate.interval.unzip();
        [Some(estimate.value), low, high]
    };
    estimates
        .into_iter()
        .flatten()
        .flat_map(ends)
        .flatten()
        .collect()
}

impl Canvas {
    /// A marker with a horizontal bar through it.
    pub fn estimate(&mut self, estimate: Estimate, scale: &Scale, y: f64, style: usize) {
        if let Some((low, high)) = estimate.interval {
            self.line(
                &[(scale.at(low), y), (scale.at(high), y)],
                color(style),
                1.3,
            );
        }
        self.marker((scale.at(estimate.value), y), 2.9, style);
    }
}

impl Chart for Intervals {
    fn draw(&self) -> Canvas {
        let more = self
            .rows
            .len()
            .checked_sub(MOST_ROWS + 1)
            .map(|more| (format!("and {} more", more + 1), Vec::new()));
        let rows: Vec<_> = self
            .rows
            .iter()
            .take(MOST_ROWS)
            .chain(&more)
            .chain(&self.total)
            .collect();
        let series = self.legend.len().max(1) as f64;
        let pitch = 9.0 + 6.5 * series;
        let names = font::widest(rows.iter().map(|(name, _)| name), NORMAL).min(250.0);
        let mut canvas = Canvas::new(
            (names + 420.0)
                .max(font::widest(&self.legend, NORMAL))
                .min(WIDTH),
        );
        let (left, right) = (MARGIN + names + 8.0, canvas.width - MARGIN);
        let top = canvas.legend(&self.legend);
        let bottom = top + pitch * rows.len() as f64;

        let mut values = extent(rows.iter().flat_map(|(_, estimates)| estimates));
        values.extend(
            self.reference
                .into_iter()
                .chain(self.band.into_iter().flat_map(<[f64; 2]>::from)),
        );
        let scale = self.axis.scale(&values, left, right);
        if let Some((low, high)) = self.band {
            canvas.rectangle([(scale.at(low), top), (scale.at(high), bottom)], BAND);
        }
        for y in (1..rows.len())
            .filter(|_| series > 1.0)
            .map(|i| top + pitch * i as f64)
        {
            canvas.line(&[(left, y), (right, y)], GRID, 0.7);
        }
        scale.draw_horizontal(&mut canvas, top, bottom);
        if let Some(x) = self.reference.map(|value| scale.at(value)) {
            canvas.line(&[(x, top), (x, bottom)], INK, 0.7);
        }
        if self.total.is_some() {
            canvas.line(
                &[(MARGIN, bottom - pitch), (right, bottom - pitch)],
                GREY,
                0.7,
            );
        }
        for (i, (name, estimates)) in rows.into_iter().enumerate() {
            let middle = top + pitch * (i as f64 + 0.5);
            canvas.text(
                &font::shorten(name, NORMAL, names),
                (left - 8.0, middle),
                NORMAL,
                Anchor::End,
            );
            for (style, estimate) in estimates.iter().enumerate() {
                if let Some(estimate) = estimate {
                    canvas.estimate(
                        *estimate,
                        &scale,
                        middle + 6.5 * (style as f64 - (series - 1.0) / 2.0),
                        style,
                    );
                }
            }
        }
        canvas.finish(&self.axis.label, (left, right), bottom + 19.0)
    }
}
