//! Summaries, claims, tables, plots and the page.

mod analysis;
mod compare;
pub mod diff;
mod explain;
mod files;
mod manifest;
mod page;
mod plots;
mod predictions;
mod render;
mod run;
mod scores;
mod sheet;
mod standing;
mod tables;
mod text;
mod verdicts;

pub use compare::{Question, compare};
pub use explain::explain;
pub use predictions::predictions;
pub use render::render;

use crate::io::output::File;
