//! Panels of named rows, each a bar that is shared out among labels, or a single number.

use plotters::style::{RGBColor, WHITE};

use super::axis::{Axis, Scale};
use super::canvas::{Anchor, Canvas, Color, INK, MARGIN, WIDTH, color};
use super::font;
use super::font::SMALL;
use super::layout::{LEADING, grid};
use super::plot::Chart;

const ROW: f64 = 15.0;
const WIDEST_NAME: f64 = 130.0;
const GAP: f64 = 16.0;
/// More labels than this get a key of some of them, since their colours run together.
const MOST_KEYS: usize = 12;
/// From a pale to a dark shade, so that the order shows in grey too.
const RAMP: [[f64; 3]; 3] = [
    [250.0, 232.0, 170.0],
    [86.0, 180.0, 190.0],
    [16.0, 52.0, 110.0],
];

pub struct Bars {
    /// Below the panels.
    pub label: String,
    /// What each bar is shared among. With none, each row is one number.
    pub parts: Vec<String>,
    pub is_ordered: bool,
    pub panels: Vec<BarPanel>,
}

pub struct BarPanel {
    pub title: String,
    /// A name, and shares that add up to 1 or the one number.
    pub rows: Vec<(String, Vec<f64>)>,
}

impl Bars {
    fn shade(&self, part: usize) -> Color {
        if !self.is_ordered {
            return color(part);
        }
        let along = 2.0 * part as f64 / (self.parts.len() - 1).max(1) as f64;
        let from = usize::from(along > 1.0);
        let (low, high, share) = (RAMP[from], RAMP[from + 1], along - from as f64);
        let [red, green, blue] = [0, 1, 2].map(|c| (low[c] + (high[c] - low[c]) * share) as u8);
        RGBColor(red, green, blue)
    }

    /// Returns where it ends.
    fn draw_key(&self, canvas: &mut Canvas) -> f64 {
        let step = self.parts.len().div_ceil(MOST_KEYS).max(1);
        let keys: Vec<_> = self.parts.iter().enumerate().step_by(step).collect();
        let names = font::widest(&self.parts, SMALL).min(WIDEST_NAME);
        let entry = names + 26.0;
        let (columns, rows) = grid(keys.len(), ((canvas.width - 2.0 * MARGIN) / entry) as usize);
        let left = (canvas.width - columns as f64 * entry + 12.0) / 2.0;
        for (i, (part, name)) in keys.into_iter().enumerate() {
            let x = left + (i % columns) as f64 * entry;
            let y = MARGIN + 5.0 + (i / columns) as f64 * LEADING;
            canvas.rectangle([(x, y - 4.5), (x + 9.0, y + 4.5)], self.shade(part));
            let name = font::shorten(name, SMALL, names);
            canvas.text(&name, (x + 13.0, y), SMALL, Anchor::Start);
        }
        MARGIN + rows as f64 * LEADING * f64::from(!self.parts.is_empty())
    }

    fn draw_bar(&self, canvas: &mut Canvas, shares: &[f64], (left, right): (f64, f64), y: f64) {
        let mut x = left;
        for (part, share) in shares.iter().enumerate().filter(|(_, s)| **s > 0.0) {
            let (length, shade) = (share * (right - left), self.shade(part));
            canvas.rectangle([(x, y - 6.5), (x + length, y + 6.5)], shade);
            let percent = format!("{:.0}", 100.0 * share);
            if font::width(&percent, SMALL) + 4.0 < length {
                let is_dark = u32::from(shade.0) + 2 * u32::from(shade.1) < 350;
                let text = canvas.text(&percent, (x + length / 2.0, y), SMALL, Anchor::Middle);
                text.color = if is_dark { WHITE } else { INK };
            }
            x += length;
        }
    }

    /// For rows of one number. All panels share it, so that their effects can be compared.
    fn scale(&self, left: f64, right: f64) -> Option<Scale> {
        let rows = self.panels.iter().flat_map(|panel| &panel.rows);
        let numbers: Vec<f64> = rows.flat_map(|row| row.1.clone()).collect();
        (self.parts.is_empty()).then(|| Axis::linear("").scale(&numbers, left, right))
    }
}

impl Chart for Bars {
    fn draw(&self) -> Canvas {
        let (columns, _) = grid(self.panels.len(), 2);
        let mut canvas = Canvas::new(if columns == 1 { 480.0 } else { WIDTH });
        let rows = self.panels.iter().flat_map(|panel| &panel.rows);
        let names = font::widest(rows.map(|row| &row.0), SMALL).min(WIDEST_NAME);
        let width = (canvas.width - 2.0 * MARGIN + GAP) / columns as f64;
        let mut top = self.draw_key(&mut canvas);
        for panels in self.panels.chunks(columns) {
            top += 22.0;
            for (i, panel) in panels.iter().enumerate() {
                let start = MARGIN + i as f64 * width;
                let (left, right) = (start + names + 5.0, start + width - GAP);
                canvas.title(&panel.title, (left, right), top);
                let scale = self.scale(left, right);
                if let Some(scale) = &scale {
                    scale.draw_horizontal(&mut canvas, top, top + ROW * panel.rows.len() as f64);
                }
                for (row, (name, values)) in panel.rows.iter().enumerate() {
                    let (name, y) = (
                        font::shorten(name, SMALL, names),
                        top + ROW * (row as f64 + 0.5),
                    );
                    canvas.text(&name, (left - 5.0, y), SMALL, Anchor::End);
                    match &scale {
                        Some(scale) => (values.iter().filter(|value| value.is_finite()))
                            .for_each(|&value| canvas.marker((scale.at(value), y), 3.0, 0)),
                        None => self.draw_bar(&mut canvas, values, (left, right), y),
                    }
                }
            }
            let tallest = panels.iter().map(|panel| panel.rows.len()).max();
            top += ROW * (tallest.unwrap_or(0) + usize::from(self.parts.is_empty())) as f64;
        }
        let right = canvas.width - MARGIN;
        canvas.finish(&self.label, (MARGIN, right), top + 8.0)
    }
}
