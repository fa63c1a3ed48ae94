//! Confusion matrices side by side.

use ndarray::Array2;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axes::{self, Axes, Insets, TICK_LABELS};
use super::figure::{Figure, MARGIN, WIDTH, grid};
use super::font::{self, LEADING, SMALL};
use super::plot::Chart;
use super::scale::Scale;
use super::style::{GREY, diverging};
use super::svg::{Drawn, Svg};

const WIDEST_PANEL: i32 = 870;
const WIDEST_LABEL: i32 = 270;
/// A smaller cell has no room for its number, and shows its colour alone.
const NUMBERED_CELL: i32 = 45;

pub struct Confusions(pub Vec<Confusion>);

pub struct Confusion {
    /// A line each.
    pub titles: Vec<String>,
    pub labels: Vec<String>,
    /// By true and predicted label.
    pub counts: Array2<f64>,
}

impl Chart for Confusions {
    fn draw(&self) -> Svg {
        let panels = &self.0;
        let (columns, rows) = grid(panels.len(), if panels.len() == 4 { 2 } else { 3 });
        let outside = 2 * MARGIN + LEADING;
        let width = (outside + WIDEST_PANEL * columns as i32).min(WIDTH);
        let room = font::widest(panels.iter().flat_map(|p| &p.labels), SMALL).min(WIDEST_LABEL);
        let left = room + 36;
        let side = (width - outside) / columns as i32 - left;
        let cell = |panel: &Confusion| side / panel.labels.len() as i32;
        // Labels that are wider than their cells are turned upright.
        let upward =
            (panels.iter()).any(|panel| font::widest(&panel.labels, SMALL) + 6 > cell(panel));
        let titles = panels.iter().map(|panel| panel.titles.len()).max();
        let insets = Insets {
            top: titles.unwrap_or(0) as i32 * LEADING + 6,
            bottom: if upward { room + 36 } else { TICK_LABELS + 8 },
            left,
        };
        let figure = Figure {
            width,
            x_label: "Predicted",
            y_label: "True",
            inset: left,
            columns,
            heights: vec![insets.top + side + insets.bottom; rows],
            ..Figure::default()
        };
        figure.draw(panels.len(), |i, area| {
            let (panel, count) = (&panels[i], panels[i].labels.len());
            let step = (SMALL as usize * count).div_ceil(side as usize);
            let mut y = Scale::rows(&panel.labels, SMALL, room);
            y.ticks = y.ticks.into_iter().step_by(step).collect();
            let mut x = Scale::unlabelled(0.0..count as f64);
            x.ticks.extend(y.ticks.iter().filter(|_| !upward).cloned());
            let mut axes = insets.axes(area, x, y.clone())?;
            axes::mesh(&mut axes)?;
            // plotters would centre a turned label on the axis.
            for (x, label) in y.ticks.iter().filter(|_| upward) {
                let style = font::aligned(SMALL, HPos::Right).transform(FontTransform::Rotate270);
                axes::annotate(&axes, label, (*x, count as f64), (0, 14), style)?;
            }
            for (title, line) in panel.titles.iter().rev().zip(0..) {
                axes::title(&axes, title, line)?;
            }
            panel.draw_cells(&axes, cell(panel) >= NUMBERED_CELL)
        })
    }
}

impl Confusion {
    fn draw_cells(&self, axes: &Axes, with_numbers: bool) -> Drawn {
        let end = self.labels.len() as f64;
        axes::tile(axes, [(0.0, 0.0), (end, end)], diverging(0.0), "")?;
        for (row, counts) in self.counts.rows().into_iter().enumerate() {
            for (column, share) in (&counts / counts.sum()).into_iter().enumerate() {
                // What would print as 0 is left blank, as is a label that no row has.
                let (percent, x, y) = ((100.0 * share).round(), column as f64, row as f64);
                if percent > 0.0 {
                    let text = if with_numbers {
                        &percent.to_string()
                    } else {
                        ""
                    };
                    axes::tile(axes, [(x, y), (x + 1.0, y + 1.0)], diverging(-share), text)?;
                }
            }
        }
        let frame = [(0.0, 0.0), (0.0, end), (end, end)];
        axes.plotting_area()
            .draw(&PathElement::new(frame, GREY.stroke_width(2)))
    }
}
