//! The furniture around a chart: legend, titles and a grid of panels.

use super::canvas::{Anchor, Canvas, MARGIN};
use super::font;
use super::font::{NORMAL, SMALL};

/// From one line of text to the next.
pub const LEADING: f64 = 13.5;

/// The panels of a line chart that fill a page.
pub const MOST_PANELS: usize = 24;

/// Columns and rows for `panels`, with as few empty places as `most` columns allow.
pub fn grid(panels: usize, most: usize) -> (usize, usize) {
    let rows = panels.div_ceil(most.max(1)).max(1);
    (panels.div_ceil(rows).max(1), rows)
}

impl Canvas {
    /// A marker and a name for each series, in columns at the top. Returns where it ends.
    /// A style with an empty name is not in use.
    pub fn legend(&mut self, names: &[String]) -> f64 {
        let entries: Vec<_> = names
            .iter()
            .enumerate()
            .filter(|(_, name)| !name.is_empty())
            .collect();
        if entries.is_empty() {
            return MARGIN;
        }
        let room = self.width - 2.0 * MARGIN;
        let entry = (font::widest(names, SMALL) + 30.0).min(room);
        let (columns, rows) = grid(entries.len(), (room / entry) as usize);
        let left = (self.width - columns as f64 * entry + 14.0) / 2.0;
        for (i, (style, name)) in entries.into_iter().enumerate() {
            let (x, y) = (
                left + (i % columns) as f64 * entry,
                MARGIN + 5.0 + (i / columns) as f64 * LEADING,
            );
            self.marker((x + 4.0, y), 3.2, style);
            self.text(
                &font::shorten(name, SMALL, entry - 30.0),
                (x + 13.0, y),
                SMALL,
                Anchor::Start,
            );
        }
        MARGIN + rows as f64 * LEADING + 6.0
    }

    /// A panel's name, on one line above it.
    pub fn title(&mut self, text: &str, (left, right): (f64, f64), top: f64) {
        let size = if font::width(text, NORMAL) <= right - left {
            NORMAL
        } else {
            SMALL
        };
        self.text(
            &font::shorten(text, size, right - left),
            (left.midpoint(right), top - 8.0),
            size,
            Anchor::Middle,
        );
    }

    /// The label of the horizontal axis, centred between two positions. It ends the canvas.
    pub fn finish(mut self, label: &str, (left, right): (f64, f64), top: f64) -> Self {
        let centre = left.midpoint(right);
        let lines = font::wrap(
            label,
            NORMAL,
            2.0 * (centre.min(self.width - centre) - MARGIN),
        );
        for (i, line) in lines.iter().enumerate() {
            self.text(
                line,
                (centre, top + 6.0 + i as f64 * LEADING),
                NORMAL,
                Anchor::Middle,
            );
        }
        self.height = top + lines.len() as f64 * LEADING + MARGIN;
        self
    }

    /// Lines that read upward, side by side from `left`, centred on `middle`.
    pub fn side_label(&mut self, lines: &[String], size: f64, left: f64, middle: f64) {
        for (i, line) in lines.iter().enumerate() {
            self.text(
                line,
                (left + 5.0 + i as f64 * LEADING, middle),
                size,
                Anchor::Middle,
            )
            .upward = true;
        }
    }
}
