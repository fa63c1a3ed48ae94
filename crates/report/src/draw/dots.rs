//! A panel for each data set, with a row for each method and an axis of its own.

use super::axis::{Axis, Scale};
use super::canvas::{Anchor, Canvas, MARGIN, WIDTH, color};
use super::font;
use super::font::SMALL;
use super::intervals::extent;
use super::layout::grid;
use super::plot::Chart;
use crate::stats::Estimate;
use crate::text::short;

const ROW: f64 = 11.5;
const GAP: f64 = 14.0;
const NARROWEST_PANEL: f64 = 104.0;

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

fn arrow(canvas: &mut Canvas, value: f64, scale: &Scale, y: f64, style: usize) {
    let tip = scale.at(value);
    let (inward, anchor) = match tip > scale.from.midpoint(scale.to) {
        true => (-1.0, Anchor::End),
        false => (1.0, Anchor::Start),
    };
    let barb = |side: f64| (tip + 4.0 * inward, y + 3.0 * side);
    canvas.line(&[barb(-1.0), (tip, y), barb(1.0)], color(style), 1.3);
    canvas.line(&[(tip, y), (tip + 10.0 * inward, y)], color(style), 1.3);
    canvas.text(&short(value), (tip + 13.0 * inward, y), SMALL, anchor);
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
        for (i, (title, dots)) in self.panels.iter().enumerate() {
            let (x, top) = (
                left + (i % columns) as f64 * width,
                MARGIN + 15.0 + (i / columns) as f64 * pitch,
            );
            let shown = dots.iter().flatten().filter(|dot| !dot.off_scale);
            let estimates: Vec<_> = shown.map(|dot| Some(dot.estimate)).collect();
            let scale = self.axis.scale(&extent(&estimates), x + GAP, x + width);
            scale.draw_horizontal(&mut canvas, top, top + height);
            canvas.title(title, (x + 4.0, x + width + 6.0), top);
            for (style, (name, dot)) in self.rows.iter().zip(dots).enumerate() {
                let y = top + 2.0 + ROW * (style as f64 + 0.5);
                if i % columns == 0 {
                    canvas.text(
                        &font::shorten(name, SMALL, names),
                        (left, y),
                        SMALL,
                        Anchor::End,
                    );
                }
                match dot {
                    Some(dot) if dot.off_scale => {
                        arrow(&mut canvas, dot.estimate.value, &scale, y, style)
                    }
                    Some(dot) => canvas.estimate(dot.estimate, &scale, y, style),
                    None => {}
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
