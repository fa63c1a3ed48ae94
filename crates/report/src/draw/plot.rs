//! A chart with its name and caption, before and after it is drawn.

use rankbench_tables::write::File;
use rayon::prelude::*;

use super::canvas::Canvas;
use super::export::Picture;
use super::svg;
use crate::text::printable;

/// What a plot shows, with no word of pixels.
pub trait Chart: Send + Sync {
    fn draw(&self) -> Canvas;
}

pub struct Plot {
    /// The stem of its files.
    pub name: String,
    pub caption: String,
    pub chart: Box<dyn Chart>,
    /// The page shows it only when asked.
    pub folded: bool,
}

/// A plot that has been drawn.
pub struct Figure {
    pub name: String,
    pub caption: String,
    pub svg: String,
    pub folded: bool,
    canvas: Canvas,
}

impl Plot {
    pub fn new(
        name: impl Into<String>,
        caption: impl AsRef<str>,
        chart: impl Chart + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            caption: printable(caption.as_ref()),
            chart: Box::new(chart),
            folded: false,
        }
    }
}

impl Figure {
    pub fn files(self) -> [File; 3] {
        let picture = Picture::new(&self.canvas);
        [
            ("svg", self.svg.into_bytes()),
            ("png", picture.png()),
            ("pdf", picture.pdf()),
        ]
        .map(|(extension, bytes)| (format!("plots/{}.{extension}", self.name), bytes))
    }
}

pub fn figures(plots: Vec<Plot>) -> Vec<Figure> {
    let draw = |Plot {
                    name,
                    caption,
                    chart,
                    folded,
                }| {
        let canvas: Canvas = chart.draw();
        Figure {
            name,
            caption,
            svg: svg::in_inches(&canvas),
            folded,
            canvas,
        }
    };
    plots.into_par_iter().with_max_len(1).map(draw).collect()
}
