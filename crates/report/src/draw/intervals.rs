//! Estimates with their intervals, a row for each name, on one shared axis.

use plotters::prelude::*;

use super::axes::{self, Insets, TICK_LABELS};
use super::figure::{Figure, WIDTH, series_legend};
use super::font::{self, NORMAL};
use super::plot::Chart;
use super::scale::{Axis, Scale};
use super::style::{BAND, GREY, GRID, INK};
use super::svg::Svg;
use crate::stats::Estimate;

/// The height that each series adds to a row.
const SERIES: i32 = 20;

/// More rows than this would not fit a page.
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
    let values = |one: &Estimate| [one.value, one.ends().0, one.ends().1];
    estimates.into_iter().flatten().flat_map(values).collect()
}

impl Chart for Intervals {
    fn draw(&self) -> Svg {
        let more = (self.rows.len() > MOST_ROWS).then(|| {
            (
                format!("and {} more", self.rows.len() - MOST_ROWS),
                Vec::new(),
            )
        });
        let rows = Vec::from_iter(
            self.rows
                .iter()
                .take(MOST_ROWS)
                .chain(&more)
                .chain(&self.total),
        );
        let (count, series) = (rows.len() as i32, self.legend.len().max(1) as i32);
        let pitch = 27 + SERIES * series;
        let names = rows.iter().map(|(name, _)| name);
        let name_width = font::widest(names.clone(), NORMAL).min(750);
        let insets = Insets {
            top: 0,
            bottom: TICK_LABELS,
            left: name_width + 18,
        };
        let mut values = extent(rows.iter().flat_map(|(_, estimates)| estimates));
        values.extend(self.reference);
        values.extend(self.band.into_iter().flat_map(<[f64; 2]>::from));
        let figure = Figure {
            width: (name_width + 1260)
                .max(font::widest(&self.legend, NORMAL))
                .min(WIDTH),
            legend: series_legend(&self.legend),
            x_label: &self.axis.label,
            inset: insets.left,
            columns: 1,
            heights: vec![pitch * count.max(1) + TICK_LABELS],
            ..Figure::default()
        };
        figure.draw(1, |_, area| {
            let x = self.axis.horizontal(&values, insets.width(area));
            let mut axes = insets.axes(area, x, Scale::rows(names.clone(), NORMAL, name_width))?;
            let (bottom, right) = (f64::from(count), area.dim_in_pixel().0 as i32);
            let rule = |row: i32, left: i32, color: RGBColor| {
                let ends = [left, right].map(|x| (x, row * pitch));
                area.draw(&PathElement::new(ends, color.stroke_width(2)))
            };
            if let Some((low, high)) = self.band {
                axes::tile(&axes, [(low, 0.0), (high, bottom)], BAND, "")?;
            }
            if series > 1 {
                (1..count).try_for_each(|row| rule(row, insets.left, GRID))?;
            }
            axes::mesh(&mut axes)?;
            if let Some(x) = self.reference {
                axes::segment(&axes, [(x, 0.0), (x, bottom)], INK.stroke_width(2))?;
            }
            if self.total.is_some() {
                rule(count - 1, 0, GREY)?;
            }
            for (row, (_, estimates)) in rows.iter().enumerate() {
                for (style, &estimate) in estimates.iter().enumerate() {
                    let offset = f64::from(SERIES) * (style as f64 - f64::from(series - 1) / 2.0);
                    let y = row as f64 + 0.5 + offset / f64::from(pitch);
                    estimate.map_or(Ok(()), |one| axes::estimate(&axes, one, y, style))?;
                }
            }
            Ok(())
        })
    }
}
