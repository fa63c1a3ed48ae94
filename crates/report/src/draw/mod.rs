//! Plots and tables, which know nothing of runs.
//!
//! A chart is plain data. plotters draws it as SVG, which is converted to PNG and PDF. Lengths are
//! in pixels, at 300 to the inch.

mod axes;
mod bars;
mod confusion;
mod critical;
mod dots;
mod export;
mod figure;
mod font;
mod heat_map;
mod intervals;
mod labels;
mod lines;
mod plot;
mod scale;
mod scatter;
mod style;
mod svg;
pub mod table;
#[cfg(test)]
mod tests;

pub use bars::{BarPanel, Bars};
pub use confusion::{Confusion, Confusions};
pub use critical::CriticalDifference;
pub use dots::{Dot, Dots};
pub use figure::MOST_PANELS;
pub use heat_map::HeatMap;
pub use intervals::{Intervals, MOST_ROWS};
pub use labels::PointLabel;
pub use lines::{LabelledLines, LinePanel, Lines, Series};
pub use plot::Plot;
pub use scale::{Axis, Ticks};
pub use scatter::{Scatter, ScatterPanel};
