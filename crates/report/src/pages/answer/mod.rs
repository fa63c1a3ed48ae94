//! The first screen: which method to use, by how much it leads, how sure that is, and what a
//! simpler one costs.

mod alternatives;
pub mod blend;
mod headline;
mod ranking;
mod ranking_plot;
mod reasons;
#[cfg(test)]
mod tests;

use serde::Serialize;

use crate::draw::Plot;
use crate::draw::table::Table;
use crate::findings::ablation::Ablation;
use crate::findings::analysis::Analysis;
use crate::findings::leaderboard::{Leaderboard, MethodCost};
use crate::findings::verdicts::Finding;
use crate::text::{printable, wrap};

#[derive(Serialize)]
pub struct Answer {
    /// The metric that it is based on.
    pub subject: String,
    pub headline: String,
    pub sentences: Vec<String>,
    /// The methods, best first.
    pub table: Option<Table>,
}

/// A leaderboard for each of the `leading` metrics. `costs` has one for each method, or none for a
/// table of scores.
pub fn leaderboards<'a>(
    leading: &[&'a Analysis<'a>],
    costs: &'a [MethodCost],
) -> Vec<Leaderboard<'a>> {
    let mut boards = Vec::from_iter(
        leading
            .iter()
            .filter_map(|one| Leaderboard::new(one, costs)),
    );
    // A metric of all targets together comes first.
    boards.sort_by_key(|board| board.analysis.measure.target().is_some());
    boards
}

/// The plot of the first leaderboard.
pub fn ranking_plot(boards: &[Leaderboard]) -> Option<Plot> {
    ranking_plot::plot(boards.first()?)
}

impl Answer {
    pub fn new(board: &Leaderboard, findings: &[Finding]) -> Self {
        let (headline, runner_up) = headline::of(board);
        let mut sentences = reasons::of(board, runner_up);
        sentences.extend(alternatives::of(board, runner_up));
        sentences.extend(reasons::other_questions(board, findings));
        sentences.extend(Ablation::new(board.analysis).and_then(|one| one.sentence(board.choice)));
        Self {
            subject: printable(&board.analysis.measure.title),
            headline: printable(&headline),
            sentences: sentences.iter().map(|text| printable(text)).collect(),
            table: ranking::table(board),
        }
    }

    pub fn terminal(&self) -> String {
        let body = wrap(&self.sentences.join(" "), 116);
        let lines = body.iter().map(|line| format!("  {line}\n"));
        format!("\n{}\n{}", self.headline, lines.collect::<String>())
    }
}
