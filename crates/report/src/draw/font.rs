//! The one typeface, built in so that a plot is the same on every machine.
//!
//! Text is measured here, because plotters without system fonts only counts its bytes.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef};
use plotters::style::TextStyle;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::style::INK;
use crate::text::{printable, wrap_to};

/// Verdana is as wide as DejaVu Sans, for viewers that lack it.
pub const FAMILY: &str = "DejaVu Sans,Verdana,sans-serif";

/// Font sizes: about 7 and 8 points.
pub const SMALL: i32 = 29;
pub const NORMAL: i32 = 33;
/// From one line of text to the next.
pub const LEADING: i32 = 40;
/// plotters divides a font's size by this.
const PLOTTERS_EM: f64 = 1.24;

static FONT: LazyLock<FontRef> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is built in")
});

pub fn style(size: i32) -> TextStyle<'static> {
    TextStyle::from((FAMILY, f64::from(size) * PLOTTERS_EM)).color(&INK)
}

/// Centred vertically on its position.
pub fn aligned(size: i32, align: HPos) -> TextStyle<'static> {
    style(size).pos(Pos::new(align, VPos::Center))
}

pub fn width(text: &str, size: i32) -> i32 {
    let advance = |c| FONT.h_advance_unscaled(FONT.glyph_id(c));
    let ems = text.chars().map(advance).sum::<f32>() / FONT.units_per_em().unwrap_or(1.0);
    (ems * size as f32).ceil() as i32
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>, size: i32) -> i32 {
    let widths = texts.into_iter().map(|text| width(text, size));
    widths.max().unwrap_or(0)
}

/// Printable text no wider than `room`. The middle is cut, since names tend to differ at their ends.
pub fn shorten(text: &str, size: i32, room: i32) -> String {
    let text = printable(text);
    if width(&text, size) <= room {
        return text;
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

/// The same for several, which stay distinct. Those that the cut would make equal lose the start
/// that they share, and if that is not enough, all are numbered.
pub fn shorten_all(texts: &[&String], size: i32, room: i32) -> Vec<String> {
    let usual = Vec::from_iter(texts.iter().map(|text| shorten(text, size, room)));
    let without_shared_start = |(text, cut): (&&String, &String)| {
        let alike = (texts.iter().zip(&usual)).filter(|other| other.1 == cut && other.0 != text);
        let shared = alike.map(|(other, _)| {
            let pairs = text.chars().zip(other.chars());
            pairs.take_while(|(a, b)| a == b).count()
        });
        match shared.min() {
            Some(shared) => {
                let rest = String::from_iter(text.chars().skip(shared));
                shorten(&format!("…{rest}"), size, room)
            }
            None => cut.clone(),
        }
    };
    let labels = Vec::from_iter(texts.iter().zip(&usual).map(without_shared_start));
    if BTreeSet::from_iter(&labels).len() == BTreeSet::from_iter(texts).len() {
        return labels;
    }
    let numbered = |(text, place)| shorten(&format!("{place}: {text}"), size, room);
    texts.iter().zip(1usize..).map(numbered).collect()
}

/// Lines no wider than `room`.
pub fn wrap(text: &str, size: i32, room: i32) -> Vec<String> {
    let lines = wrap_to(text, &|line| width(line, size) <= room);
    lines.iter().map(|line| shorten(line, size, room)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortened_labels_stay_distinct() {
        let scale = ["strongly disagree", "disagree", "agree", "strongly agree"].map(String::from);
        let labels = shorten_all(&scale.each_ref(), SMALL, 160);
        assert_eq!(labels, ["…disagree", "disagree", "agree", "…agree"]);
        let long =
            [11, 12, 21, 22].map(|n| format!("{0}{1}{0}{2}{0}", "x".repeat(20), n / 10, n % 10));
        let labels = shorten_all(&long.each_ref(), SMALL, 160);
        assert_eq!(BTreeSet::from_iter(&labels).len(), 4, "{labels:?}");
    }
}
