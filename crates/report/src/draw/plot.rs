//! A drawn chart with its name and caption.

use rankbench_tables::write::File;

use super::export::ParsedSvg;
use super::svg::Svg;
use crate::text::printable;

/// The data of a plot, apart from its layout.
pub trait Chart {
    fn draw(&self) -> Svg;
}

pub struct Plot {
    /// The stem of its files.
    pub name: String,
    pub caption: String,
    pub drawing: Svg,
    /// It is written to `plots/`, but not shown in the report.
    pub is_file_only: bool,
    /// Beside an answer it would be too small to read, so it goes below.
    pub is_wide: bool,
}

impl Plot {
    pub fn new(name: impl Into<String>, caption: impl AsRef<str>, chart: impl Chart) -> Self {
        Self {
            name: name.into(),
            caption: printable(caption.as_ref()),
            drawing: chart.draw(),
            is_file_only: false,
            is_wide: false,
        }
    }

    pub fn svg(&self) -> String {
        self.drawing.in_inches()
    }

    pub fn files(&self) -> [File; 3] {
        let parsed = ParsedSvg::new(&self.drawing);
        [
            ("svg", self.svg().into_bytes()),
            ("png", parsed.png()),
            ("pdf", parsed.pdf()),
        ]
        .map(|(extension, bytes)| (format!("plots/{}.{extension}", self.name), bytes))
    }
}
