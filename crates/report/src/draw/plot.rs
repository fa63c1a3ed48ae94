//! A drawn chart with its name and caption.

use rankbench_tables::write::File;

use super::canvas::Canvas;
use super::export::Picture;
use super::svg;
use crate::text::printable;

/// What a plot shows, with no word of pixels.
pub trait Chart {
    fn draw(&self) -> Canvas;
}

pub struct Plot {
    /// The stem of its files.
    pub name: String,
    pub caption: String,
    pub canvas: Canvas,
    /// It gets its files, and no place on the page.
    pub is_aside: bool,
}

impl Plot {
    pub fn new(name: impl Into<String>, caption: impl AsRef<str>, chart: impl Chart) -> Self {
        Self {
            name: name.into(),
            caption: printable(caption.as_ref()),
            canvas: chart.draw(),
            is_aside: false,
        }
    }

    pub fn svg(&self) -> String {
        svg::in_inches(&self.canvas)
    }

    pub fn files(&self) -> [File; 3] {
        let picture = Picture::new(&self.canvas);
        [
            ("svg", self.svg().into_bytes()),
            ("png", picture.png()),
            ("pdf", picture.pdf()),
        ]
        .map(|(extension, bytes)| (format!("plots/{}.{extension}", self.name), bytes))
    }
}
