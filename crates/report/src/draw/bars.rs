//! Panels of named rows, each a stacked bar of shares or a single number.

use plotters::style::RGBColor;

use super::axes::{self, Axes, Insets, TICK_LABELS, TITLE};
use super::figure::{Figure, WIDTH, grid};
use super::font::{self, SMALL};
use super::plot::Chart;
use super::scale::{Axis, Scale};
use super::style::{Marker, color, interpolate};
use super::svg::{Drawn, Svg};

const ROW: i32 = 45;
const WIDEST_NAME: i32 = 390;
/// With more labels than this, their colours run together, and the legend shows only some.
const MOST_IN_LEGEND: usize = 12;
/// From pale to dark, so that the order shows in grey too.
const RAMP: [RGBColor; 3] = [
    RGBColor(250, 232, 170),
    RGBColor(86, 180, 190),
    RGBColor(16, 52, 110),
];

pub struct Bars {
    /// Below the panels.
    pub label: String,
    /// What each bar is shared among. With none, each row is one number.
    pub segments: Vec<String>,
    pub is_ordered: bool,
    pub panels: Vec<BarPanel>,
}

pub struct BarPanel {
    pub title: String,
    /// A name, and shares that add up to 1 or the one number.
    pub rows: Vec<(String, Vec<f64>)>,
}

impl Bars {
    fn fill(&self, segment: usize) -> RGBColor {
        if !self.is_ordered {
            return color(segment);
        }
        let along = 2.0 * segment as f64 / (self.segments.len() - 1).max(1) as f64;
        let from = usize::from(along > 1.0);
        interpolate(RAMP[from], RAMP[from + 1], along - from as f64)
    }

    fn draw_row(&self, axes: &Axes, values: &[f64], y: f64) -> Drawn {
        if self.segments.is_empty() {
            let mut finite = values.iter().filter(|value| value.is_finite());
            return finite.try_for_each(|&x| axes::marker(axes, (x, y), Marker::new(0, 9)));
        }
        let (mut x, width) = (0.0, f64::from(axes.plotting_area().dim_in_pixel().0));
        for (segment, share) in values.iter().enumerate().filter(|(_, s)| **s > 0.0) {
            let percent = format!("{:.0}", 100.0 * share);
            let fits = f64::from(font::width(&percent, SMALL) + 12) < share * width;
            let corners = [(x, y - 0.43), (x + share, y + 0.43)];
            axes::tile(
                axes,
                corners,
                self.fill(segment),
                if fits { &percent } else { "" },
            )?;
            x += share;
        }
        Ok(())
    }
}

impl Chart for Bars {
    fn draw(&self) -> Svg {
        let (columns, _) = grid(self.panels.len(), 2);
        let rows = self.panels.iter().flat_map(|panel| &panel.rows);
        let names = font::widest(rows.clone().map(|row| &row.0), SMALL).min(WIDEST_NAME);
        // All panels share one range, so that their effects can be compared.
        let numbers = Vec::from_iter(rows.flat_map(|row| row.1.iter().copied()));
        let bottom = if self.segments.is_empty() {
            TICK_LABELS + 8
        } else {
            20
        };
        let height = |panel: &BarPanel| TITLE + ROW * panel.rows.len().max(1) as i32 + bottom;
        let step = self.segments.len().div_ceil(MOST_IN_LEGEND).max(1);
        let entry = |(segment, name): (usize, &String)| {
            (
                font::shorten(name, SMALL, WIDEST_NAME),
                Marker::swatch(self.fill(segment)),
            )
        };
        let figure = Figure {
            width: if columns == 1 { 1440 } else { WIDTH },
            legend: self
                .segments
                .iter()
                .enumerate()
                .step_by(step)
                .map(entry)
                .collect(),
            x_label: &self.label,
            columns,
            heights: (self.panels.chunks(columns))
                .flat_map(|row| row.iter().map(height).max())
                .collect(),
            ..Figure::default()
        };
        figure.draw(self.panels.len(), |i, area| {
            let panel = &self.panels[i];
            let (area, _) = area.split_vertically(height(panel));
            let insets = Insets {
                top: TITLE,
                bottom,
                left: names + 40,
            };
            let x = match self.segments.is_empty() {
                true => Axis::default().horizontal(&numbers, insets.width(&area)),
                false => Scale::unlabelled(0.0..1.0),
            };
            let y = Scale::rows(panel.rows.iter().map(|row| &row.0), SMALL, names);
            let mut axes = insets.axes(&area, x, y)?;
            axes::mesh(&mut axes)?;
            axes::title(&axes, &panel.title, 0)?;
            (panel.rows.iter().enumerate())
                .try_for_each(|(row, (_, values))| self.draw_row(&axes, values, row as f64 + 0.5))
        })
    }
}
