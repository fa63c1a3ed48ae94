//! Summaries, claims, tables, plots and the page.

use crate::experiment::Plan;
use crate::runner::Outcome;

#[derive(Default)]
pub struct Report {
    pub files: Vec<(String, Vec<u8>)>,
    pub terminal: String,
    pub warnings: Vec<String>,
}

/// A placeholder that renders nothing yet.
pub fn render(_: &Plan, _: &[Outcome]) -> Report {
    Report::default()
}
