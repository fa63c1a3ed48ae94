//! Signed values of the learned features, under a bar for each feature's eigenvalue.

use ndarray::Array2;
use plotters::style::text_anchor::HPos;

use super::axes::{self, Insets, TICK_LABELS};
use super::figure::{MARGIN, WIDTH};
use super::font::{self, NORMAL, SMALL};
use super::plot::Chart;
use super::scale::Scale;
use super::style::{GREY, diverging};
use super::svg::{Area, Drawn, Svg};

const ROW: i32 = 45;
const WIDEST_CELL: i32 = 156;
const WIDEST_NAME: i32 = 540;
/// Of the title and the bar chart.
const HEADER: i32 = 290;
const SPECTRUM: &str = "eigenvalue of D";

pub struct HeatMap {
    pub title: String,
    pub rows: Vec<String>,
    /// Of each column, descending.
    pub shares: Vec<f64>,
    /// Every cell shows its number, so neither sign nor size rests on colour alone.
    pub values: Array2<f64>,
}

impl HeatMap {
    fn draw_spectrum(&self, area: &Area, left: i32) -> Drawn {
        let names = Vec::from_iter((1..=self.shares.len()).map(|i| format!("f{i}")));
        let x = Scale::columns(&names, SMALL, WIDEST_CELL);
        let insets = Insets {
            top: 100,
            bottom: TICK_LABELS,
            left,
        };
        let mut axes = insets.axes(area, x, Scale::unlabelled(0.0..self.shares[0]))?;
        axes::mesh(&mut axes)?;
        let style = font::aligned(SMALL, HPos::Right).color(&GREY);
        axes::annotate(&axes, SPECTRUM, (0.0, 0.0), (-16, -22), style)?;
        for (column, &share) in self.shares.iter().enumerate() {
            let (x, style) = (column as f64 + 0.5, font::aligned(SMALL, HPos::Center));
            axes::tile(&axes, [(x - 0.3, share), (x + 0.3, 0.0)], GREY, "")?;
            axes::annotate(&axes, &format!("{share:.3}"), (x, share), (0, -22), style)?;
        }
        Ok(())
    }
}

impl Chart for HeatMap {
    fn draw(&self) -> Svg {
        let names =
            font::widest(&self.rows, SMALL).clamp(font::width(SPECTRUM, SMALL), WIDEST_NAME);
        let (left, columns) = (names + 18, self.shares.len() as i32);
        let body = left + columns * ((WIDTH - 2 * MARGIN - left) / columns).min(WIDEST_CELL);
        let width = body.max(font::width(&self.title, NORMAL)) + 2 * MARGIN;
        let height = HEADER + ROW * self.rows.len() as i32 + 2 * MARGIN;
        let largest = (self.values.iter()).fold(f64::MIN_POSITIVE, |most, v| v.abs().max(most));
        Svg::draw((width, height), |root| {
            let style = font::aligned(NORMAL, HPos::Center);
            root.draw_text(&self.title, &style, (width / 2, MARGIN + 18))?;
            let side = (width - body) / 2;
            let (header, cells) = root
                .margin(MARGIN, MARGIN, side, side)
                .split_vertically(HEADER);
            self.draw_spectrum(&header, left)?;
            let (x, y) = (
                Scale::unlabelled(0.0..columns.into()),
                Scale::rows(&self.rows, SMALL, names),
            );
            let mut axes = Insets {
                top: 0,
                bottom: 0,
                left,
            }
            .axes(&cells, x, y)?;
            axes::mesh(&mut axes)?;
            (self.values.indexed_iter()).try_for_each(|((row, column), &value)| {
                let (x, y) = (column as f64, row as f64);
                let corners = [(x + 0.01, y + 0.03), (x + 0.99, y + 0.97)];
                axes::tile(
                    &axes,
                    corners,
                    diverging(value / largest),
                    &number(value, largest),
                )
            })
        })
    }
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
