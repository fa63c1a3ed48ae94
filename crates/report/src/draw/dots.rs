//! A panel for each data set, with a row for each method and an axis of its own.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axes::{self, Axes, Insets, TICK_LABELS, TITLE, XY};
use super::figure::{Figure, MARGIN, WIDTH, grid};
use super::font::{self, SMALL};
use super::intervals::extent;
use super::plot::Chart;
use super::scale::{Axis, Scale};
use super::style::color;
use super::svg::{Drawn, Svg};
use crate::stats::Estimate;
use crate::text::short;

const ROW: i32 = 36;
const NARROWEST_PANEL: i32 = 312;
const INSETS: Insets = Insets {
    top: TITLE,
    bottom: TICK_LABELS + 8,
    left: 44,
};

pub struct Dots {
    pub axis: Axis,
    pub rows: Vec<String>,
    /// A title, and a dot for each row.
    pub panels: Vec<(String, Vec<Option<Dot>>)>,
}

#[derive(Clone, Copy)]
pub struct Dot {
    pub estimate: Estimate,
    /// The axis does not stretch to it: it gets an arrow and its number.
    pub off_scale: bool,
}

/// At the end of the axis that is nearest to the value.
fn arrow(axes: &Axes, at: XY, style: usize) -> Drawn {
    let range = axes.x_range();
    let (inward, align) = match at.0 > range.start.midpoint(range.end) {
        true => (-1, HPos::Right),
        false => (1, HPos::Left),
    };
    let stroke = color(style).stroke_width(4);
    let head = PathElement::new([(12 * inward, -9), (0, 0), (12 * inward, 9)], stroke);
    let shaft = PathElement::new([(0, 0), (30 * inward, 0)], stroke);
    axes.plotting_area()
        .draw(&(EmptyElement::at(at) + head + shaft))?;
    axes::annotate(
        axes,
        &short(at.0),
        at,
        (39 * inward, 0),
        font::aligned(SMALL, align),
    )
}

impl Chart for Dots {
    fn draw(&self) -> Svg {
        let names = font::widest(&self.rows, SMALL).min(840);
        let indent = (names + 18 - INSETS.left).max(0);
        let most = (WIDTH - 2 * MARGIN - indent) / NARROWEST_PANEL;
        let (columns, rows) = grid(self.panels.len(), most.min(4) as usize);
        let figure = Figure {
            width: (MARGIN + indent + 900 * columns as i32).min(WIDTH),
            x_label: &self.axis.label,
            indent,
            inset: INSETS.left,
            columns,
            heights: vec![INSETS.top + ROW * self.rows.len().max(1) as i32 + INSETS.bottom; rows],
            ..Figure::default()
        };
        figure.draw(self.panels.len(), |i, area| {
            let (title, dots) = &self.panels[i];
            let shown = dots.iter().flatten().filter(|dot| !dot.off_scale);
            let values = extent(&Vec::from_iter(shown.map(|dot| Some(dot.estimate))));
            let mut y = Scale::rows(&self.rows, SMALL, names);
            y.ticks.retain(|_| i % columns == 0);
            let mut axes =
                INSETS.axes(area, self.axis.horizontal(&values, INSETS.width(area)), y)?;
            axes::mesh(&mut axes)?;
            axes::title(&axes, title, 0)?;
            dots.iter().enumerate().try_for_each(|(row, dot)| {
                let y = row as f64 + 0.5;
                match dot {
                    Some(dot) if dot.off_scale => arrow(&axes, (dot.estimate.value, y), row),
                    Some(dot) => axes::estimate(&axes, dot.estimate, y, row),
                    None => Ok(()),
                }
            })
        })
    }
}
