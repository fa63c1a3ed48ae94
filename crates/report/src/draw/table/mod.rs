//! Tables as data, and the formats that they are written in.

mod cells;
mod latex;
mod markdown;
mod terminal;
mod text_width;

pub use cells::{Cell, NONE, Table, WORSE};
pub use markdown::escape;
use rankbench_study::spec::TableWidth;
use rankbench_tables::write::File;

impl Table {
    pub fn files(&self, experiment: &str, width: TableWidth) -> [File; 2] {
        [
            ("md", self.markdown()),
            ("tex", self.latex(experiment, width)),
        ]
        .map(|(extension, text)| {
            (
                format!("tables/{}.{extension}", self.name),
                text.into_bytes(),
            )
        })
    }
}
