//! One method's scores against another's, about the diagonal on which they are equal.

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, GREY, MARGIN, Point, WIDTH};
use super::font;
use super::font::SMALL;
use super::layout::{LEADING, grid};
use super::plot::Chart;

const GUTTER: f64 = 44.0;
/// So many of the points furthest from the diagonal are named, where there is room.
const NAMED: usize = 6;

pub struct Scatter {
    pub label: String,
    pub panels: Vec<Pairing>,
}

pub struct Pairing {
    pub x: String,
    pub y: String,
    pub title: String,
    /// Each with a name, which may be empty.
    pub points: Vec<(String, Point)>,
}

impl Chart for Scatter {
    fn draw(&self) -> Canvas {
        let (columns, rows) = grid(
            self.panels.len(),
            if self.panels.len() == 4 { 2 } else { 3 },
        );
        let mut canvas = Canvas::new(if columns == 1 { 350.0 } else { WIDTH });
        let width = (canvas.width - 2.0 * MARGIN) / columns as f64;
        let wrap = |name: &str| font::wrap(name, SMALL, width - GUTTER - 2.0 * LEADING);
        let lines = self
            .panels
            .iter()
            .flat_map(|panel| [&panel.x, &panel.y])
            .map(|name| wrap(name).len())
            .max();
        let names = lines.unwrap_or(1).min(4) as f64 * LEADING;
        let side = width - GUTTER - names;
        let pitch = side + names + 42.0;
        for (i, panel) in self.panels.iter().enumerate() {
            let left = MARGIN + (i % columns) as f64 * width + GUTTER + names;
            let top = MARGIN + 16.0 + (i / columns) as f64 * pitch;
            let numbers = draw_panel(&mut canvas, panel, (left, top), side);
            let [below, beside] =
                [&panel.x, &panel.y].map(|name| wrap(name).into_iter().take(4).collect::<Vec<_>>());
            canvas.side_label(
                &beside,
                SMALL,
                left - numbers.min(GUTTER - 8.0) - 6.0 - beside.len() as f64 * LEADING,
                top + side / 2.0,
            );
            for (line, text) in below.iter().enumerate() {
                canvas.text(
                    text,
                    (left + side / 2.0, top + side + 23.0 + line as f64 * LEADING),
                    SMALL,
                    Anchor::Middle,
                );
            }
        }
        let right = canvas.width - MARGIN;
        canvas.finish(
            &self.label,
            (MARGIN + GUTTER, right),
            MARGIN + rows as f64 * pitch - 4.0,
        )
    }
}

/// Returns the width of the numbers beside it.
fn draw_panel(canvas: &mut Canvas, panel: &Pairing, (left, top): Point, side: f64) -> f64 {
    let (right, bottom) = (left + side, top + side);
    let values: Vec<f64> = panel
        .points
        .iter()
        .flat_map(|(_, (x, y))| [*x, *y])
        .collect();
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let axis = Axis {
        log: least > 0.0 && values.iter().any(|&value| value > 100.0 * least),
        ..Axis::default()
    };
    let x = axis.scale(&values, left, right);
    let y = x.moved(bottom, top);
    y.draw_vertical(canvas, left, right);
    x.draw_horizontal(canvas, top, bottom);
    canvas.title(&panel.title, (left - 10.0, right + 4.0), top);
    canvas.line(&[(left, bottom), (right, top)], GREY, 1.0);

    let mut points: Vec<(&String, Point)> = panel
        .points
        .iter()
        .map(|(name, p)| (name, (x.at(p.0), y.at(p.1))))
        .collect();
    let below = |(x, y): Point| x + y - left - bottom;
    points.sort_by(|a, b| below(b.1).abs().total_cmp(&below(a.1).abs()));
    // What a name must not cover: left, right and height.
    let mut taken: Vec<[f64; 3]> = points
        .iter()
        .map(|(_, (x, y))| [x - 2.0, x + 2.0, *y])
        .collect();
    for (i, &(name, point)) in points.iter().enumerate() {
        canvas.marker(point, 2.6, 0);
        let length = font::width(name, SMALL);
        // On the side away from the diagonal.
        let start = if below(point) > 0.0 {
            point.0 + 6.0
        } else {
            point.0 - 6.0 - length
        };
        let is_clear = |&[from, to, y]: &[f64; 3]| {
            (y - point.1).abs() > 9.0 || to < start || from > start + length
        };
        let stands_out = i < NAMED && below(point).abs() > 1.0 && !name.is_empty();
        if stands_out && start > left && start + length < right && taken.iter().all(is_clear) {
            canvas.text(name, (start, point.1), SMALL, Anchor::Start);
            taken.push([start, start + length, point.1]);
        }
    }
    y.label_width()
}
