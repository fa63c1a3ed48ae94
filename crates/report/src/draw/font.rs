//! The one typeface, built in so that a plot is the same on every machine.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, PxScaleFont, ScaleFont, point};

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

/// The glyphs along a baseline from 0, and where they end.
fn set(text: &str, em: f64) -> (Vec<Glyph>, f64) {
    let (font, mut glyphs, mut x) = (scaled(em), Vec::<Glyph>::new(), 0.0);
    for mut glyph in text.chars().map(|c| font.scaled_glyph(c)) {
        x += glyphs
            .last()
            .map_or(0.0, |last| font.kern(last.id, glyph.id));
        glyph.position = point(x, 0.0);
        x += font.h_advance(glyph.id);
        glyphs.push(glyph);
    }
    (glyphs, f64::from(x))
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

/// Calls `ink` with each pixel's offset from the anchor and its coverage. `before` is the share of
/// the text that precedes the anchor. plotters' own bitmap text drops the glyphs' side bearings.
pub fn rasterize(text: &str, em: f64, before: f64, ink: &mut dyn FnMut(i32, i32, f32)) {
    let (glyphs, length) = set(text, em);
    for mut glyph in glyphs {
        // Centred on the height of an x, as in the SVG, and on whole pixels so that glyphs repeat.
        let x = f64::from(glyph.position.x) - before * length;
        glyph.position = point(x.round() as f32, (0.27 * em).round() as f32);
        if let Some(outline) = FONT.outline_glyph(glyph) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                ink(
                    corner.x as i32 + x as i32,
                    corner.y as i32 + y as i32,
                    coverage,
                )
            });
        }
    }
}
