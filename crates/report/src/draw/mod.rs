//! Plots and tables, which know nothing of runs.
//!
//! A plot is data first (a chart), then shapes on a canvas, then SVG, and from that PNG and PDF.

mod axis;
mod bars;
mod canvas;
mod confusion;
mod critical;
mod dots;
mod export;
mod font;
mod heat_map;
mod intervals;
mod layout;
mod lines;
mod plot;
mod scatter;
mod svg;
pub mod table;
#[cfg(test)]
mod tests;

pub use axis::{Axis, Ticks};
pub use bars::{BarPanel, Bars};
pub use confusion::{Confusion, Confusions};
pub use critical::CriticalDifference;
pub use dots::{Dot, Dots};
pub use heat_map::HeatMap;
pub use intervals::{Intervals, MOST_ROWS};
pub use layout::MOST_PANELS;
pub use lines::{Lines, Panel, Series};
pub use plot::Plot;
pub use scatter::{Pairing, Scatter};
