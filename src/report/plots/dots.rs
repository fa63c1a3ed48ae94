//! A panel for each data set, with a row for each method and an axis of its own.

use super::Chart;
use super::axis::Axis;
use super::canvas::{Anchor, Canvas, MARGIN, WIDTH};
use super::font::{self, SMALL};
use super::intervals::extent;
use super::layout::grid;
use crate::stats::Estimate;

const ROW: f64 = 11.5;
const GAP: f64 = 14.0;
const NARROWEST_PANEL: f64 = 104.0;

pub struct Dots {
    pub axis: Axis,
    pub rows: Vec<String>,
    /// A title, and an estimate for each row.
    pub panels: Vec<(String, Vec<Option<Estimate>>)>,
}

impl Chart for Dots {
    fn draw(&self) -> Canvas {
        let names = font::widest(&self.rows, SMALL).min(280.0);
        let left = MARGIN + names;
        let (columns, rows) = grid(
            self.panels.len(),
            ((WIDTH - MARGIN - left) / NARROWEST_PANEL).min(4.0) as usize,
        );
        let mut canvas = Canvas::new((left + 300.0 * columns as f64).min(WIDTH));
        let right = canvas.width - MARGIN;
        let (width, height) = (
            (right - left) / columns as f64,
            ROW * self.rows.len() as f64 + 4.0,
        );
        let pitch = height + 40.0;
        for (i, (title, estimates)) in self.panels.iter().enumerate() {
            let (x, top) = (
                left + (i % columns) as f64 * width,
                MARGIN + 15.0 + (i / columns) as f64 * pitch,
            );
            let scale = self.axis.scale(&extent(estimates), x + GAP, x + width);
            scale.draw_horizontal(&mut canvas, top, top + height);
            canvas.title(title, (x + 4.0, x + width + 6.0), top);
            for (style, (name, estimate)) in self.rows.iter().zip(estimates).enumerate() {
                let y = top + 2.0 + ROW * (style as f64 + 0.5);
                if i % columns == 0 {
                    canvas.text(
                        &font::shorten(name, SMALL, names),
                        (left, y),
                        SMALL,
                        Anchor::End,
                    );
                }
                if let Some(estimate) = estimate {
                    canvas.estimate(*estimate, &scale, y, style);
                }
            }
        }
        canvas.finish(
            &self.axis.label,
            (left + GAP, right),
            MARGIN + rows as f64 * pitch - 5.0,
        )
    }
}
