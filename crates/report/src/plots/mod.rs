//! Plots. Each is data first (a [`Chart`]), then shapes on a [`Canvas`], then SVG and PNG.

mod axis;
mod canvas;
mod confusion;
mod critical;
mod dots;
mod errors;
mod export;
mod fitting;
mod font;
mod heat_map;
mod intervals;
mod layout;
mod lines;
mod ranks;
mod results;
mod scatter;
mod stragglers;
mod sweeps;
#[cfg(test)]
mod tests;
mod timing;
mod training;

pub use axis::Axis;
use canvas::Canvas;
pub use errors::of_errors;
pub use heat_map::HeatMap;
pub use intervals::{Intervals, MOST_ROWS};
pub use lines::{Lines, Panel, Series};
use rankbench_tables::write::File;
use rayon::prelude::*;
pub use timing::against_time;

use crate::analysis::Analysis;
use crate::run::Run;
use crate::text::printable;

/// What a plot shows, with no word of pixels.
pub trait Chart: Send + Sync {
    fn draw(&self) -> Canvas;
}

pub struct Plot {
    /// The stem of its files.
    name: String,
    caption: String,
    chart: Box<dyn Chart>,
    /// The page shows it only when asked.
    folded: bool,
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
    pub fn files(self) -> [File; 2] {
        [
            ("svg", self.svg.into_bytes()),
            ("png", export::png(&self.canvas)),
        ]
        .map(|(extension, bytes)| (format!("plots/{}.{extension}", self.name), bytes))
    }
}

pub fn draw(plots: Vec<Plot>) -> Vec<Figure> {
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
            svg: export::svg(&canvas),
            folded,
            canvas,
        }
    };
    plots.into_par_iter().with_max_len(1).map(draw).collect()
}

/// The plots of one measure. Only a `leading` one gets more than its critical-difference diagrams.
pub fn of_scores(analysis: &Analysis, leading: bool, traits: &[&[(String, String)]]) -> Vec<Plot> {
    let mut plots = Vec::new();
    if leading && !analysis.methods.is_empty() {
        let pairs = results::featured_pairs(analysis, traits);
        plots.push(results::comparison(analysis));
        plots.extend(sweeps::curves(analysis, &pairs));
        plots.extend(results::gains(analysis, &pairs));
        plots.extend(results::scatter(analysis, &pairs));
    }
    plots.extend(ranks::diagrams(analysis));
    plots
}

/// The plots of how the models were fitted.
pub fn of_fits(run: Run) -> Vec<Plot> {
    let mut plots = Vec::new();
    plots.extend(fitting::gamma_path(run));
    plots.extend(fitting::convergence(run));
    plots.extend(training::sigmas(run));
    plots.extend(training::losses(run));
    plots
}
