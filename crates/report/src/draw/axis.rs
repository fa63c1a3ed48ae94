//! From values to positions, with ticks at round numbers.

use super::canvas::{Anchor, Canvas, GREY, GRID};
use super::font;
use super::font::SMALL;
use crate::text::exact;

/// Values beyond this are not drawn, so that no range overflows.
const LARGEST: f64 = 1e150;

#[derive(Clone, Debug, Default)]
pub struct Axis {
    pub label: String,
    pub log: bool,
    pub ticks: Ticks,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ticks {
    #[default]
    Round,
    /// For counts.
    Whole,
    /// At the values that are drawn.
    Values,
}

impl Axis {
    pub fn linear(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..Self::default()
        }
    }

    pub fn log(label: impl Into<String>) -> Self {
        Self {
            log: true,
            ..Self::linear(label)
        }
    }

    pub fn shows(&self, value: f64) -> bool {
        value.abs() < LARGEST && (!self.log || value > 1.0 / LARGEST)
    }

    /// A scale that holds `values` between two positions. It runs upward if `to` is before `from`.
    pub fn scale(&self, values: &[f64], from: f64, to: f64) -> Scale {
        let mut values: Vec<f64> = values
            .iter()
            .copied()
            .filter(|&value| self.shows(value))
            .collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let warp =
            |value: Option<&f64>| value.map_or(0.0, |&v| if self.log { v.log10() } else { v });
        let (low, high) = (warp(values.first()), warp(values.last()));
        let size = low.abs().max(high.abs());
        let padding = match high - low {
            span if span > 1e-9 * size + 1.0 / LARGEST => 0.06 * span,
            _ if self.log || self.ticks == Ticks::Whole || size < 1.0 / LARGEST => 1.0,
            _ => 0.1 * size,
        };
        let mut scale = Scale {
            low: low - padding,
            high: high + padding,
            log: self.log,
            from,
            to,
            ticks: Vec::new(),
        };
        let most = ((to - from).abs() / 21.0).clamp(3.0, 9.0) as usize;
        let choices = (1..=most).rev().map(|count| match self.ticks {
            Ticks::Values => values
                .iter()
                .step_by(values.len().div_ceil(count).max(1))
                .map(|&v| (v, exact(v)))
                .collect(),
            _ if self.log => log_ticks(scale.low, scale.high, count),
            ticks => linear_ticks(scale.low, scale.high, count, ticks == Ticks::Whole),
        });
        scale.ticks = choices
            .into_iter()
            .find(|ticks| scale.has_room(ticks))
            .unwrap_or_default();
        scale
    }
}

pub struct Scale {
    low: f64,
    high: f64,
    log: bool,
    pub from: f64,
    pub to: f64,
    ticks: Vec<(f64, String)>,
}

impl Scale {
    /// The position of a value, kept within the scale.
    pub fn at(&self, value: f64) -> f64 {
        let value = if self.log {
            value.max(0.0).log10()
        } else {
            value
        };
        self.from
            + (self.to - self.from) * ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The same values and ticks between other positions.
    pub fn moved(&self, from: f64, to: f64) -> Self {
        Self {
            from,
            to,
            ticks: self.ticks.clone(),
            ..*self
        }
    }

    pub fn label_width(&self) -> f64 {
        font::widest(self.ticks.iter().map(|(_, label)| label), SMALL)
    }

    fn has_room(&self, ticks: &[(f64, String)]) -> bool {
        let extent = |label: &str| {
            if self.to < self.from {
                SMALL
            } else {
                font::width(label, SMALL)
            }
        };
        ticks.windows(2).all(|pair| {
            (self.at(pair[1].0) - self.at(pair[0].0)).abs()
                >= (extent(&pair[0].1) + extent(&pair[1].1)) / 2.0 + 9.0
        })
    }

    /// Grid lines from `top` to `bottom`, and the axis with its numbers below them.
    pub fn draw_horizontal(&self, canvas: &mut Canvas, top: f64, bottom: f64) {
        for (value, label) in &self.ticks {
            let (x, reach) = (self.at(*value), font::width(label, SMALL) / 2.0);
            canvas.line(&[(x, top), (x, bottom + 2.0)], GRID, 0.7);
            canvas.text(
                label,
                (
                    x.min(self.to + 5.0 - reach).max(self.from - 5.0 + reach),
                    bottom + 9.0,
                ),
                SMALL,
                Anchor::Middle,
            );
        }
        canvas.line(&[(self.from, bottom), (self.to, bottom)], GREY, 0.7);
    }

    /// Grid lines from `left` to `right`, and the axis with its numbers to their left.
    pub fn draw_vertical(&self, canvas: &mut Canvas, left: f64, right: f64) {
        for (value, label) in &self.ticks {
            let y = self.at(*value);
            canvas.line(&[(left - 2.0, y), (right, y)], GRID, 0.7);
            canvas.text(label, (left - 4.0, y), SMALL, Anchor::End);
        }
        canvas.line(&[(left, self.from), (left, self.to)], GREY, 0.7);
    }
}

/// At most `most` multiples of 1, 2 or 5 times a power of ten.
fn linear_ticks(low: f64, high: f64, most: usize, whole: bool) -> Vec<(f64, String)> {
    let start = ((high - low) / most as f64).log10().floor() as i32;
    let start = if whole { start.max(0) } else { start };
    let multiples = |step: f64| (low / step).ceil() as i64..=(high / step).floor() as i64;
    let (step, power) = (start..)
        .flat_map(|power| [1.0, 2.0, 5.0].map(|digit| (digit * 10f64.powi(power), power)))
        .find(|&(step, _)| multiples(step).count() <= most)
        .expect("a long enough step has one multiple in range at most");
    let size = low.abs().max(high.abs());
    let label = |value: f64| match value {
        0.0 => "0".to_owned(),
        _ if (1e-3..1e6).contains(&size) => format!("{value:.*}", (-power).max(0) as usize),
        _ => format!(
            "{value:.*e}",
            (size.log10().floor() as i32 - power).max(0) as usize
        ),
    };
    multiples(step)
        .map(|i| i as f64 * step)
        .map(|value| (value, label(value).replace('-', "−")))
        .collect()
}

/// Powers of ten between two exponents, or other round numbers where fewer than two lie between.
fn log_ticks(low: f64, high: f64, most: usize) -> Vec<(f64, String)> {
    let powers = low.ceil() as i32..=high.floor() as i32;
    if powers.clone().count() < 2 {
        let near = (*powers.start() - 1..=*powers.end())
            .flat_map(|power| [1, 2, 5].map(|digit| format!("{digit}e{power}")));
        let inside = near
            .flat_map(|text| text.parse())
            .filter(|value: &f64| (low..=high).contains(&value.log10()));
        let ticks: Vec<_> = inside.map(|value| (value, exact(value))).collect();
        if ticks.len() > 2 {
            let step = ticks.len().div_ceil(most);
            return ticks.into_iter().step_by(step).collect();
        }
        return linear_ticks(10f64.powf(low), 10f64.powf(high), most, false);
    }
    let step = powers.clone().count().div_ceil(most) as i32;
    let plain = *powers.start() >= -2 && *powers.end() <= 3;
    let raised = |c: char| {
        c.to_digit(10)
            .and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize))
            .unwrap_or('⁻')
    };
    let label = |power: i32| match plain {
        true => format!("{:.*}", (-power).max(0) as usize, 10f64.powi(power)),
        false => format!(
            "10{}",
            power.to_string().chars().map(raised).collect::<String>()
        ),
    };
    powers
        .filter(|power| power % step == 0)
        .map(|power| (10f64.powi(power), label(power)))
        .collect()
}
