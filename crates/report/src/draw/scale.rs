//! The coordinate that plotters draws an axis from: linear, logarithmic or categorical.
//!
//! plotters hangs on an empty or infinite range and panics on NaN, so every range is made here.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::{RangedCoordf64, RangedCoordi64};

use super::font::{self, SMALL};
use crate::text::exact;

/// The least space between two tick labels.
const LABEL_GAP: i32 = 27;
/// How far a tick label may extend past the end of its axis.
const OVERHANG: i32 = 12;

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

    /// A horizontal scale, `length` pixels long, that holds `values`.
    pub fn horizontal(&self, values: &[f64], length: i32) -> Scale {
        self.scale(values, length, |label| font::width(label, SMALL))
    }

    pub fn vertical(&self, values: &[f64], length: i32) -> Scale {
        self.scale(values, length, |_| SMALL)
    }

    /// With as many ticks as have room. `extent` is a label's size along the axis.
    fn scale(&self, values: &[f64], length: i32, extent: fn(&str) -> i32) -> Scale {
        let mut values = Vec::from_iter(values.iter().copied().filter(|&v| self.shows(v)));
        values.sort_by(f64::total_cmp);
        values.dedup();
        let position = |v: f64| if self.log { v.log10() } else { v };
        let [low, high] = [values.first(), values.last()].map(|v| v.map_or(0.0, |&v| position(v)));
        let size = low.abs().max(high.abs());
        let padding = match high - low {
            span if span > 1e-9 * size + 1.0 / LARGEST => 0.06 * span,
            _ if self.log || self.ticks == Ticks::Whole || size < 1.0 / LARGEST => 1.0,
            _ => 0.1 * size,
        };
        let (low, high) = (low - padding, high + padding);
        let with_ticks = |most: usize| {
            let ticks = match self.ticks {
                Ticks::Values => (values.iter().step_by(values.len().div_ceil(most).max(1)))
                    .map(|&v| (v, exact(v)))
                    .collect(),
                _ if self.log => log_ticks(low..high, most),
                ticks => round_ticks(low..high, most, ticks == Ticks::Whole),
            };
            // plotters centres each label on its tick, so the range grows to hold the outer ones.
            let range = ticks.iter().fold(low..high, |range, (value, label)| {
                let share = f64::from(extent(label) / 2 - OVERHANG) / f64::from(length);
                let (at, half) = (position(*value), share * (high - low));
                range.start.min(at - half)..range.end.max(at + half)
            });
            Scale {
                range,
                log: self.log,
                ticks,
                category_font: None,
            }
        };
        let has_room = |scale: &Scale| {
            scale.ticks.windows(2).all(|pair| {
                let [a, b] = [0, 1].map(|i| scale.map(&pair[i].0, (0, length)));
                b - a >= (extent(&pair[0].1) + extent(&pair[1].1)) / 2 + LABEL_GAP
            })
        };
        let most = (length / 50).clamp(5, 11) as usize;
        ((2..=most).rev().map(with_ticks).find(has_room)).unwrap_or_else(|| with_ticks(1))
    }
}

#[derive(Clone)]
pub struct Scale {
    /// In powers of ten if `log`.
    range: Range<f64>,
    log: bool,
    pub ticks: Vec<(f64, String)>,
    /// The font size of the names, if the scale is categorical.
    pub category_font: Option<i32>,
}

impl Scale {
    /// One without ticks.
    pub fn unlabelled(range: Range<f64>) -> Self {
        Self {
            range,
            log: false,
            ticks: Vec::new(),
            category_font: Some(SMALL),
        }
    }

    /// Category `i` spans `i..i + 1`, from the left. Its name is cut to `room` pixels.
    pub fn columns<'a>(names: impl IntoIterator<Item = &'a String>, size: i32, room: i32) -> Self {
        let labels = font::shorten_all(&Vec::from_iter(names), size, room).into_iter();
        let ticks = Vec::from_iter(labels.enumerate().map(|(i, label)| (i as f64 + 0.5, label)));
        Self {
            range: 0.0..ticks.len().max(1) as f64,
            log: false,
            ticks,
            category_font: Some(size),
        }
    }

    /// The same from the top.
    pub fn rows<'a>(names: impl IntoIterator<Item = &'a String>, size: i32, room: i32) -> Self {
        let scale = Self::columns(names, size, room);
        Self {
            range: scale.range.end..0.0,
            ..scale
        }
    }

    pub fn label_width(&self) -> i32 {
        font::widest(self.ticks.iter().map(|(_, label)| label), SMALL)
    }

    /// The value that lies `share` of the axis further on.
    pub fn shifted(&self, value: f64, share: f64) -> f64 {
        let shift = share * (self.range.end - self.range.start);
        if self.log {
            value * 10f64.powf(shift)
        } else {
            value + shift
        }
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    /// A value outside the range is drawn at its end.
    fn map(&self, &value: &f64, pixels: (i32, i32)) -> i32 {
        let Range { start, end } = self.range;
        let position = if self.log {
            value.max(0.0).log10()
        } else {
            value
        };
        let position = position.clamp(start.min(end), start.max(end));
        RangedCoordf64::from(start..end).map(&position, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|tick| tick.0).collect()
    }

    fn range(&self) -> Range<f64> {
        let value = |at: f64| if self.log { 10f64.powf(at) } else { at };
        value(self.range.start)..value(self.range.end)
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.0 == *value);
        tick.map(|tick| tick.1.clone()).unwrap_or_default()
    }
}

/// plotters' ticks for integers. Those for floats lose the last tick to rounding.
fn integer_ticks(range: Range<f64>, most: usize) -> Vec<i64> {
    let (first, last) = (range.start.ceil() as i64, range.end.floor() as i64);
    let mut ticks = RangedCoordi64::from(first..last).key_points(most);
    ticks.retain(|tick| (first..=last).contains(tick));
    ticks
}

/// Round numbers, all with the same number of digits.
fn round_ticks(Range { start, end }: Range<f64>, most: usize, whole: bool) -> Vec<(f64, String)> {
    let power = (end - start).log10().floor() as i32 - 2;
    let power = if whole { power.max(0) } else { power };
    let unit = 10f64.powi(power);
    let ticks = integer_ticks(start / unit..end / unit, most);
    let is_common = |zeros: &u32| ticks.iter().all(|tick| tick % 10i64.pow(*zeros) == 0);
    let last_digit = power + (1..5).take_while(is_common).count() as i32;
    let size = start.abs().max(end.abs());
    let label = |value: f64| match value {
        0.0 => "0".to_owned(),
        _ if (1e-3..1e6).contains(&size) => format!("{value:.*}", (-last_digit).max(0) as usize),
        _ => format!(
            "{value:.*e}",
            (size.log10().floor() as i32 - last_digit).max(0) as usize
        ),
    };
    let values = ticks.iter().map(|&tick| tick as f64 * unit);
    values.map(|v| (v, label(v).replace('-', "−"))).collect()
}

/// Powers of ten, or other round numbers where the range holds fewer than two of them.
fn log_ticks(exponents: Range<f64>, most: usize) -> Vec<(f64, String)> {
    let (first, last) = (exponents.start.ceil() as i64, exponents.end.floor() as i64);
    if last <= first {
        let near = (first - 1..=last).flat_map(|power| [1, 2, 5].map(|d| format!("{d}e{power}")));
        let mut values: Vec<f64> = near.flat_map(|text| text.parse()).collect();
        values.retain(|value| exponents.contains(&value.log10()));
        return match values.len() {
            ..3 => round_ticks(
                10f64.powf(exponents.start)..10f64.powf(exponents.end),
                most,
                false,
            ),
            count => (values.into_iter().step_by(count.div_ceil(most)))
                .map(|v| (v, exact(v)))
                .collect(),
        };
    }
    let superscript = |c: char| {
        let digit = c
            .to_digit(10)
            .and_then(|d| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(d as usize));
        digit.unwrap_or('⁻')
    };
    let tick = |power: i64| {
        let value = 10f64.powi(power as i32);
        let exponent = String::from_iter(power.to_string().chars().map(superscript));
        match first >= -2 && last <= 3 {
            true => (value, format!("{value:.*}", (-power).max(0) as usize)),
            false => (value, format!("10{exponent}")),
        }
    };
    integer_ticks(exponents, most)
        .into_iter()
        .map(tick)
        .collect()
}
