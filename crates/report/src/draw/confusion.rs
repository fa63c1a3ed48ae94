//! Confusion matrices side by side.

use ndarray::Array2;
use plotters::style::WHITE;

use super::canvas::{Anchor, Canvas, GREY, MARGIN, Point, WIDTH};
use super::font;
use super::font::{NORMAL, SMALL};
use super::heat_map::shade;
use super::layout::{LEADING, grid};
use super::plot::Chart;

const WIDEST_PANEL: f64 = 290.0;
const WIDEST_LABEL: f64 = 52.0;
/// A smaller cell has no room for its number, and shows its colour alone.
const NUMBERED_CELL: f64 = 15.0;
const GAP: f64 = 12.0;

pub struct Confusions(pub Vec<Confusion>);

pub struct Confusion {
    /// A line each.
    pub titles: Vec<String>,
    pub labels: Vec<String>,
    /// By true and predicted label.
    pub counts: Array2<f64>,
}

impl Chart for Confusions {
    fn draw(&self) -> Canvas {
        let (columns, rows) = grid(self.0.len(), if self.0.len() == 4 { 2 } else { 3 });
        let left = MARGIN + LEADING;
        let mut canvas = Canvas::new((left + WIDEST_PANEL * columns as f64 + MARGIN).min(WIDTH));
        let width = (canvas.width - left - MARGIN) / columns as f64;
        let labels =
            font::widest(self.0.iter().flat_map(|panel| &panel.labels), SMALL).min(WIDEST_LABEL);
        let side = width - labels - GAP;
        // Labels that are wider than their cells stand on end.
        let upward = (self.0.iter()).any(|panel| {
            font::widest(&panel.labels, SMALL) + 2.0 > side / panel.labels.len() as f64
        });
        let titles = self
            .0
            .iter()
            .map(|panel| panel.titles.len())
            .max()
            .unwrap_or(0) as f64
            * LEADING;
        let pitch = titles + side + if upward { labels } else { SMALL } + GAP + 4.0;
        for (i, panel) in self.0.iter().enumerate() {
            let x = left + (i % columns) as f64 * width + labels + GAP;
            let y = MARGIN + (i / columns) as f64 * pitch + titles + 2.0;
            for (line, title) in panel.titles.iter().rev().enumerate() {
                canvas.title(title, (x, x + side), y - line as f64 * LEADING);
            }
            panel.draw(&mut canvas, (x, y), side, labels, upward);
        }
        let (right, bottom) = (canvas.width - MARGIN, MARGIN + rows as f64 * pitch);
        canvas.side_label(&["True".to_owned()], NORMAL, MARGIN, bottom / 2.0);
        canvas.finish("Predicted", (left + labels + GAP, right), bottom - 6.0)
    }
}

impl Confusion {
    fn draw(&self, canvas: &mut Canvas, (left, top): Point, side: f64, room: f64, upward: bool) {
        let cell = side / self.labels.len() as f64;
        let (right, bottom) = (left + side, top + side);
        canvas.rectangle([(left, top), (right, bottom)], shade(0.0));
        for (row, counts) in self.counts.rows().into_iter().enumerate() {
            for (column, share) in (&counts / counts.sum()).into_iter().enumerate() {
                // What would print as 0 is left blank, as is a label that no row has.
                let percent = (100.0 * share).round();
                if percent > 0.0 {
                    let (x, y) = (left + column as f64 * cell, top + row as f64 * cell);
                    canvas.rectangle([(x, y), (x + cell, y + cell)], shade(-share));
                    if cell >= NUMBERED_CELL {
                        let middle = (x + cell / 2.0, y + cell / 2.0);
                        let text = canvas.text(&percent.to_string(), middle, SMALL, Anchor::Middle);
                        text.color = if share > 0.7 { WHITE } else { text.color };
                    }
                }
            }
        }
        canvas.line(&[(left, top), (left, bottom), (right, bottom)], GREY, 0.7);
        for (i, label) in self
            .labels
            .iter()
            .enumerate()
            .step_by((SMALL / cell).ceil() as usize)
        {
            let (label, along) = (font::shorten(label, SMALL, room), (i as f64 + 0.5) * cell);
            canvas.text(&label, (left - 4.0, top + along), SMALL, Anchor::End);
            match upward {
                true => {
                    canvas
                        .text(&label, (left + along, bottom + 4.0), SMALL, Anchor::End)
                        .upward = true
                }
                false => {
                    _ = canvas.text(&label, (left + along, bottom + 8.0), SMALL, Anchor::Middle)
                }
            }
        }
    }
}
