//! The one typeface, built in so that a plot is the same on every machine.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont};

use crate::text::wrap_to;

/// Verdana is as wide as DejaVu Sans, for viewers that lack it.
pub const FAMILY: &str = "DejaVu Sans,Verdana,sans-serif";

/// Sizes, in units of the canvas: about 7 and 8 points.
pub const SMALL: f64 = 9.5;
pub const NORMAL: f64 = 11.0;

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is built in")
});

fn scaled(em: f64) -> PxScaleFont<&'static FontRef<'static>> {
    FONT.as_scaled(em as f32 * FONT.height_unscaled() / FONT.units_per_em().unwrap_or(1.0))
}

pub fn width(text: &str, size: f64) -> f64 {
    let font = scaled(size);
    text.chars()
        .map(|c| f64::from(font.h_advance(font.glyph_id(c))))
        .sum()
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>, size: f64) -> f64 {
    texts
        .into_iter()
        .map(|text| width(text, size))
        .fold(0.0, f64::max)
}

/// Cuts the middle out of a text that is too wide: names tend to differ at their ends.
pub fn shorten(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room + 1e-6 {
        return text.to_owned();
    }
    let chars: Vec<char> = text.chars().collect();
    let cut = |kept: usize| -> String {
        chars[..kept]
            .iter()
            .chain(&['…'])
            .chain(&chars[chars.len() - kept..])
            .collect()
    };
    (0..chars.len() / 2)
        .map(cut)
        .take_while(|text| width(text, size) <= room)
        .last()
        .unwrap_or_default()
}

/// Lines no wider than `room`.
pub fn wrap(text: &str, size: f64, room: f64) -> Vec<String> {
    let lines = wrap_to(text, &|line| width(line, size) <= room);
    lines.iter().map(|line| shorten(line, size, room)).collect()
}
