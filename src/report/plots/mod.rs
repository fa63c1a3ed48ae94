//! Plots. Each is data first (a [`Chart`]), then shapes on a [`Canvas`], then SVG and PNG.

mod axis;
mod canvas;
mod critical;
mod dots;
mod export;
mod fitting;
mod font;
mod heat_map;
mod intervals;
mod layout;
mod lines;
mod results;
mod scatter;
mod sweeps;
#[cfg(test)]
mod tests;
mod training;

use rayon::prelude::*;

use canvas::Canvas;
pub use heat_map::HeatMap;
pub use intervals::Intervals;

use super::File;
use super::analysis::Analysis;
use super::run::Run;
use super::text::printable;

/// What a plot shows, with no word of pixels.
pub trait Chart: Send + Sync {
    fn draw(&self) -> Canvas;
}

pub struct Plot {
    /// The stem of its files.
    name: String,
    caption: String,
    chart: Box<dyn Chart>,
}

/// A plot that has been drawn.
pub struct Figure {
    pub name: String,
    pub caption: String,
    pub svg: String,
    png: Vec<u8>,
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
        }
    }
}

impl Figure {
    pub fn files(self) -> [File; 2] {
        [("svg", self.svg.into_bytes()), ("png", self.png)]
            .map(|(extension, bytes)| (format!("plots/{}.{extension}", self.name), bytes))
    }
}

pub fn draw(plots: Vec<Plot>) -> Vec<Figure> {
    let draw = |Plot {
                    name,
                    caption,
                    chart,
                }| {
        let canvas: Canvas = chart.draw();
        Figure {
            name,
            caption,
            svg: export::svg(&canvas),
            png: export::png(&canvas),
        }
    };
    plots.into_par_iter().with_max_len(1).map(draw).collect()
}

/// The plots of one measure. Only a `leading` one gets more than its critical-difference diagram.
pub fn of_scores(analysis: &Analysis, leading: bool, traits: &[&[(String, String)]]) -> Vec<Plot> {
    let mut plots = Vec::new();
    if leading && !analysis.methods.is_empty() {
        let pairs = results::featured_pairs(analysis, traits);
        plots.push(results::comparison(analysis));
        plots.extend(sweeps::curves(analysis, &pairs));
        plots.extend(results::gains(analysis, &pairs));
        plots.extend(results::scatter(analysis, &pairs));
    }
    plots.extend(results::critical_difference(analysis));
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
