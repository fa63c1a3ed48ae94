//! Signed values of the learned features, under a bar for each feature's eigenvalue.

use ndarray::Array2;
use plotters::style::{RGBColor, WHITE};

use super::canvas::{Anchor, Canvas, Color, GREY, MARGIN, WIDTH, color};
use super::font;
use super::font::{NORMAL, SMALL};
use super::plot::Chart;

const ROW: f64 = 15.0;
const WIDEST_CELL: f64 = 52.0;
const WIDEST_NAME: f64 = 180.0;
const TALLEST_BAR: f64 = 44.0;
const SPECTRUM: &str = "eigenvalue of D";

pub struct HeatMap {
    pub title: String,
    pub rows: Vec<String>,
    /// Of each column, descending.
    pub shares: Vec<f64>,
    /// Every cell shows its number, so neither sign nor size rests on colour alone.
    pub values: Array2<f64>,
}

impl Chart for HeatMap {
    fn draw(&self) -> Canvas {
        let names =
            font::widest(&self.rows, SMALL).clamp(font::width(SPECTRUM, SMALL), WIDEST_NAME);
        let columns = self.shares.len() as f64;
        let cell = ((WIDTH - names - 3.0 * MARGIN) / columns).min(WIDEST_CELL);
        let body = names + MARGIN + cell * columns;
        let mut canvas = Canvas::new(body.max(font::width(&self.title, NORMAL)) + 2.0 * MARGIN);
        let left = (canvas.width - body) / 2.0 + names + MARGIN;
        canvas.text(
            &self.title,
            (canvas.width / 2.0, MARGIN + 6.0),
            NORMAL,
            Anchor::Middle,
        );

        let base = MARGIN + 2.2 * ROW + TALLEST_BAR;
        canvas
            .text(
                SPECTRUM,
                (left - MARGIN, base - ROW / 2.0),
                SMALL,
                Anchor::End,
            )
            .color = GREY;
        for (column, share) in self.shares.iter().enumerate() {
            let middle = left + (column as f64 + 0.5) * cell;
            let top = base - TALLEST_BAR * share / self.shares[0];
            canvas.rectangle(
                [(middle - 0.3 * cell, top), (middle + 0.3 * cell, base)],
                GREY,
            );
            canvas.text(
                &format!("{share:.3}"),
                (middle, top - ROW / 2.0),
                SMALL,
                Anchor::Middle,
            );
            let name = format!("f{}", column + 1);
            canvas.text(&name, (middle, base + 0.6 * ROW), SMALL, Anchor::Middle);
        }

        let top = base + 1.2 * ROW;
        let largest =
            (self.values.iter()).fold(f64::MIN_POSITIVE, |most, value| value.abs().max(most));
        for (row, name) in self.rows.iter().enumerate() {
            let at = (left - MARGIN, top + (row as f64 + 0.5) * ROW);
            canvas.text(&font::shorten(name, SMALL, names), at, SMALL, Anchor::End);
        }
        for ((row, column), &value) in self.values.indexed_iter() {
            let (x, y) = (left + column as f64 * cell, top + row as f64 * ROW);
            let strength = value / largest;
            canvas.rectangle(
                [(x + 0.5, y + 0.5), (x + cell - 0.5, y + ROW - 0.5)],
                shade(strength),
            );
            let middle = (x + cell / 2.0, y + ROW / 2.0);
            let text = canvas.text(&number(value, largest), middle, SMALL, Anchor::Middle);
            if strength.abs() > 0.75 {
                text.color = WHITE;
            }
        }
        canvas.height = top + self.rows.len() as f64 * ROW + MARGIN;
        canvas
    }
}

/// From blue at -1 through near white to vermilion at 1.
pub fn shade(strength: f64) -> Color {
    const PALE: f64 = 247.0;
    let RGBColor(r, g, b) = color(usize::from(strength > 0.0));
    let mix = |full: u8| (PALE + strength.abs() * (f64::from(full) - PALE)).round() as u8;
    RGBColor(mix(r), mix(g), mix(b))
}

fn number(value: f64, largest: f64) -> String {
    let text = match largest {
        0.05..10.0 => format!("{value:.2}"),
        10.0..100.0 => format!("{value:.1}"),
        100.0..1e4 => format!("{value:.0}"),
        _ => format!("{value:.0e}"),
    };
    match text.parse() == Ok(0.0) {
        true => "0".to_owned(),
        false => text.replace('-', "\u{2212}"),
    }
}
