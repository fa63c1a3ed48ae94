//! The answer in one sentence.

use crate::findings::leaderboard::{Leaderboard, TestBasis, Verdict};

/// Also returns the runner-up: the method that it compares the choice with, if there is one.
pub fn of(board: &Leaderboard) -> (String, Option<usize>) {
    let (analysis, choice) = (board.analysis, board.name(board.choice));
    let Some(next) = board.comparisons.first() else {
        let title = &analysis.measure.title;
        let text = format!("{choice} is the only method with a score in {title}.");
        return (text, None);
    };
    let mut datasets = analysis.measure.datasets();
    if datasets.any(|d| analysis.scores.datasets[d].tests_on_training_rows) {
        let text = format!(
            "{} fits the training rows best. To learn which method to use, hold rows out.",
            board.name(board.order[0])
        );
        let is_baseline = board.choice == board.baseline;
        return (
            text,
            Some(if is_baseline {
                next.method
            } else {
                board.baseline
            }),
        );
    }
    let everywhere = match board.basis {
        TestBasis::Each(_) => " on each data set",
        _ => "",
    };
    if board.choice != board.baseline {
        let reference = board.name(board.baseline);
        let text = format!("Use {choice}: it is clearly ahead of {reference}{everywhere}.");
        return (text, Some(board.baseline));
    }
    let Some(comparison) = board
        .comparisons
        .iter()
        .find(|r| r.verdict != Verdict::Worse)
    else {
        let text = format!("Use {choice}: it is clearly ahead{everywhere}.");
        return (text, Some(next.method));
    };
    // Where a simpler method is chosen, its equivalent may come after one that is unclear.
    let mut peers = board.with(Verdict::Equivalent);
    let peer = peers.find(|peer| board.is_simpler(board.choice, peer.method));
    let comparison = (peer.filter(|_| board.choice != board.order[0])).unwrap_or(comparison);
    let other = board.name(comparison.method);
    let text = match comparison.verdict {
        Verdict::Untested if board.choice == board.order[0] => {
            format!("{choice} scores best, but its lead is untested.")
        }
        Verdict::Untested => {
            format!("{other} scores better than {choice}, but its lead is untested.")
        }
        _ if board.has_reference() => {
            format!(
                "Keep {choice}: no method is clearly ahead of it{}.",
                everywhere.replace("each", "every")
            )
        }
        Verdict::Equivalent if board.is_simpler(board.choice, comparison.method) => {
            format!("Use {choice}: it is as good as {other}, and simpler.")
        }
        Verdict::Equivalent => format!("Use {choice} or {other}: one is as good as the other."),
        _ => match comparison.significant_counts() {
            [0, _] => format!("Use {choice}, though it is not clearly ahead of {other}."),
            [ahead, _] => format!(
                "Use {choice}, though it is clearly ahead of {other} on only {ahead} of {} data sets.",
                comparison.tests.len()
            ),
        },
    };
    (text, Some(comparison.method))
}
