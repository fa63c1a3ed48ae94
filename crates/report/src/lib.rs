//! From records to findings, tables, plots and pages.

mod ablation;
mod analysis;
mod answer;
mod audit;
mod coefficients;
mod compare;
pub mod diff;
mod explain;
mod files;
pub mod folder;
mod importance;
mod manifest;
mod page;
mod plots;
mod predictions;
mod render;
mod run;
pub mod score_table;
mod scores;
mod sheet;
mod standing;
mod stats;
mod tables;
mod text;
mod timings;
mod tradeoff;
mod verdicts;

pub use audit::{splits, test_predictions};
pub use compare::{Question, compare};
pub use explain::{Explanation, explain};
pub use importance::importance;
pub use predictions::{predictions, rank_within};
pub use render::{Report, render};
