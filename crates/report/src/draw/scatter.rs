//! One method's scores against another's, about the diagonal on which they are equal.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axes::{self, Axes, Insets, TICK_LABELS, TITLE, XY};
use super::figure::{Figure, MARGIN, WIDTH, grid, paragraph};
use super::font::{self, LEADING, SMALL};
use super::plot::Chart;
use super::scale::Axis;
use super::style::{GREY, Marker};
use super::svg::{Drawn, Svg};

/// The width of the vertical axis's tick labels.
const GUTTER: i32 = 132;
/// So many of the points furthest from the diagonal are named, where there is room.
const NAMED: usize = 6;

pub struct Scatter {
    pub label: String,
    pub panels: Vec<ScatterPanel>,
}

pub struct ScatterPanel {
    pub x: String,
    pub y: String,
    pub title: String,
    /// Each with a name, which may be empty.
    pub points: Vec<(String, XY)>,
}

impl Chart for Scatter {
    fn draw(&self) -> Svg {
        let count = self.panels.len();
        let (columns, rows) = grid(count, if count == 4 { 2 } else { 3 });
        let width = if columns == 1 { 1050 } else { WIDTH };
        let panel_width = (width - 2 * MARGIN) / columns as i32;
        let wrap = |name: &String| {
            let lines = font::wrap(name, SMALL, panel_width - GUTTER - 2 * LEADING);
            Vec::from_iter(lines.into_iter().take(4))
        };
        let names = self.panels.iter().flat_map(|panel| [&panel.x, &panel.y]);
        let name_height = names.map(|name| wrap(name).len()).max().unwrap_or(1) as i32 * LEADING;
        let insets = Insets {
            top: TITLE,
            bottom: TICK_LABELS + name_height + 16,
            left: GUTTER + name_height,
        };
        let side = panel_width - insets.left;
        let figure = Figure {
            width,
            x_label: &self.label,
            inset: insets.left,
            columns,
            heights: vec![insets.top + side + insets.bottom; rows],
            ..Figure::default()
        };
        figure.draw(count, |i, area| {
            let panel = &self.panels[i];
            let values = Vec::from_iter(panel.points.iter().flat_map(|&(_, (x, y))| [x, y]));
            let least = values.iter().copied().fold(f64::INFINITY, f64::min);
            let log = least > 0.0 && values.iter().any(|&value| value > 100.0 * least);
            let scale = Axis {
                log,
                ..Axis::default()
            }
            .horizontal(&values, side);
            let mut axes = insets.axes(area, scale.clone(), scale.clone())?;
            axes::mesh(&mut axes)?;
            axes::title(&axes, &panel.title, 0)?;
            let diagonal = [scale.range().start, scale.range().end].map(|end| (end, end));
            axes::segment(&axes, diagonal, GREY.stroke_width(3))?;

            let (below, beside) = (wrap(&panel.x), wrap(&panel.y));
            let at = (insets.left + side / 2, TITLE + side + TICK_LABELS + 14);
            paragraph(area, &below, SMALL, at, false)?;
            let labels = scale.label_width().min(GUTTER - 24) + beside.len() as i32 * LEADING;
            paragraph(
                area,
                &beside,
                SMALL,
                (insets.left - labels - 6, TITLE + side / 2),
                true,
            )?;
            draw_points(&axes, &panel.points)
        })
    }
}

fn draw_points(axes: &Axes, points: &[(String, XY)]) -> Drawn {
    let (xs, ys) = axes.plotting_area().get_pixel_range();
    let below_diagonal = |(x, y): (i32, i32)| x + y - xs.start - (ys.end - 1);
    let mut points = Vec::from_iter(
        points
            .iter()
            .map(|(name, at)| (name, *at, axes.backend_coord(at))),
    );
    points.sort_by_key(|point| -below_diagonal(point.2).abs());
    // What a name must not cover: left, right and y.
    let mut taken = Vec::from_iter(points.iter().map(|&(_, _, (x, y))| [x - 6, x + 6, y]));
    for (i, &(name, at, (x, y))) in points.iter().enumerate() {
        axes::marker(axes, at, Marker::new(0, 8))?;
        let (length, below) = (font::width(name, SMALL), below_diagonal((x, y)));
        // On the side away from the diagonal.
        let start = if below > 0 { x + 18 } else { x - 18 - length };
        let end = start + length;
        let is_clear =
            |&[from, to, other]: &[i32; 3]| (other - y).abs() > 27 || to < start || from > end;
        let stands_out = i < NAMED && below.abs() > 3 && !name.is_empty();
        if stands_out && start > xs.start && end < xs.end && taken.iter().all(is_clear) {
            axes::annotate(
                axes,
                name,
                at,
                (start - x, 0),
                font::aligned(SMALL, HPos::Left),
            )?;
            taken.push([start, end, y]);
        }
    }
    Ok(())
}
