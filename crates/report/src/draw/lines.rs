//! Lines through points, in one panel or a grid of them.

use super::axis::Axis;
use super::canvas::{Canvas, GREY, MARGIN, Point, WIDTH, color};
use super::font;
use super::font::NORMAL;
use super::layout::{LEADING, grid};
use super::plot::Chart;

/// Above this many points a line has markers at only some.
const MOST_MARKERS: usize = 12;

/// Each panel has its own ranges. Points that an axis cannot show, such as NaN, are left out.
#[derive(Default)]
pub struct Lines {
    pub x: Axis,
    pub y: Axis,
    /// The name of each style.
    pub legend: Vec<String>,
    pub panels: Vec<Panel>,
    /// A level to rule across each panel.
    pub reference: Option<f64>,
}

#[derive(Default)]
pub struct Panel {
    pub title: String,
    pub series: Vec<Series>,
}

#[derive(Default)]
pub struct Series {
    /// A position in the legend, which gives the colour and the marker.
    pub style: usize,
    pub points: Vec<Point>,
    /// Vertical error bars: x, low and high.
    pub bars: Vec<[f64; 3]>,
    /// A dashed line has no markers.
    pub dashed: bool,
}

impl Series {
    pub fn new(style: usize, points: impl IntoIterator<Item = Point>) -> Self {
        Self {
            style,
            points: points.into_iter().collect(),
            ..Self::default()
        }
    }
}

impl Lines {
    fn points<'a>(&'a self, series: &'a Series) -> impl Iterator<Item = Point> + 'a {
        series
            .points
            .iter()
            .copied()
            .filter(|&(x, y)| self.x.shows(x) && self.y.shows(y))
    }

    /// The values that a panel's two axes must hold.
    fn extent(&self, panel: &Panel) -> (Vec<f64>, Vec<f64>) {
        let (xs, mut ys): (Vec<f64>, Vec<f64>) = panel
            .series
            .iter()
            .flat_map(|series| self.points(series))
            .unzip();
        ys.extend(
            panel
                .series
                .iter()
                .flat_map(|series| &series.bars)
                .flat_map(|bar| [bar[1], bar[2]]),
        );
        ys.extend(self.reference);
        (xs, ys)
    }

    fn draw_panel(
        &self,
        canvas: &mut Canvas,
        panel: &Panel,
        (left, right): (f64, f64),
        (top, bottom): (f64, f64),
    ) {
        let (xs, ys) = self.extent(panel);
        let (x, y) = (
            self.x.scale(&xs, left, right),
            self.y.scale(&ys, bottom, top),
        );
        y.draw_vertical(canvas, left, right);
        x.draw_horizontal(canvas, top, bottom);
        canvas.title(&panel.title, (left - 10.0, right + 4.0), top);
        if let Some(level) = self.reference {
            canvas.line(&[(left, y.at(level)), (right, y.at(level))], GREY, 1.0);
        }
        let radius = if right - left < 200.0 { 2.2 } else { 3.0 };
        let with_bars = panel.series.iter().any(|series| !series.bars.is_empty());
        for (i, series) in panel.series.iter().enumerate() {
            // Bars at one x would hide each other.
            let shift = if with_bars {
                3.0 * (i as f64 - (panel.series.len() - 1) as f64 / 2.0)
            } else {
                0.0
            };
            let place = |a: f64, b: f64| (x.at(a) + shift, y.at(b));
            let (points, color) = (
                self.points(series)
                    .map(|(a, b)| place(a, b))
                    .collect::<Vec<_>>(),
                color(series.style),
            );
            for &[at, low, high] in series
                .bars
                .iter()
                .filter(|bar| bar.iter().all(|v| v.is_finite()))
            {
                canvas.line(&[place(at, low), place(at, high)], color, 1.0);
            }
            if series.dashed {
                canvas.dashed(&points, color, 1.0);
                continue;
            }
            canvas.line(&points, color, 1.3);
            let step = if points.len() > MOST_MARKERS {
                points.len().div_ceil(5)
            } else {
                1
            };
            for &point in points.iter().rev().step_by(step) {
                canvas.marker(point, radius, series.style);
            }
        }
    }
}

impl Chart for Lines {
    fn draw(&self) -> Canvas {
        let (columns, rows) = grid(
            self.panels.len(),
            if self.panels.len() == 4 { 2 } else { 4 },
        );
        let height = [250.0, 180.0, 135.0, 105.0][columns - 1];
        let mut canvas = Canvas::new(if columns == 1 { 480.0 } else { WIDTH });
        let titles = if self.panels.iter().any(|panel| !panel.title.is_empty()) {
            18.0
        } else {
            4.0
        };
        let (top, pitch) = (canvas.legend(&self.legend), titles + height + 20.0);

        let label = font::wrap(&self.y.label, NORMAL, rows as f64 * pitch - 10.0);
        canvas.side_label(&label, NORMAL, MARGIN, top + rows as f64 * pitch / 2.0);
        let left = MARGIN + label.len() as f64 * LEADING;
        let numbers = self.panels.iter().map(|panel| {
            self.y
                .scale(&self.extent(panel).1, height, 0.0)
                .label_width()
        });
        let gutter = numbers.fold(0.0, f64::max) + 11.0;
        let width = (canvas.width - MARGIN - left) / columns as f64;
        for (i, panel) in self.panels.iter().enumerate() {
            let (x, y) = (
                left + (i % columns) as f64 * width,
                top + (i / columns) as f64 * pitch + titles,
            );
            self.draw_panel(&mut canvas, panel, (x + gutter, x + width), (y, y + height));
        }
        let right = canvas.width - MARGIN;
        canvas.finish(
            &self.x.label,
            (left + gutter, right),
            top + rows as f64 * pitch,
        )
    }
}
