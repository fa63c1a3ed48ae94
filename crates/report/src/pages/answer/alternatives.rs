//! How the chosen method compares with the rest, and what a simpler one costs.

use crate::findings::leaderboard::{Comparison, Leaderboard, TestBasis, Verdict};
use crate::text::{listed, short};

/// Estimates of work that differ by less than this factor are not mentioned.
const NOTABLE_WORK: f64 = 2.0;

/// `runner_up` is left out, since the headline has named it.
pub fn of(board: &Leaderboard, runner_up: Option<usize>) -> Vec<String> {
    let Some(runner_up) = runner_up else {
        return Vec::new();
    };
    let both = [the_rest(board, runner_up), simpler(board)];
    both.into_iter().flatten().collect()
}

fn the_rest(board: &Leaderboard, runner_up: usize) -> Option<String> {
    let kinds = [
        (Verdict::Better, "clearly behind"),
        (Verdict::Equivalent, "as good as"),
        (Verdict::Unclear, "not clearly different from"),
        (Verdict::Worse, "clearly ahead of"),
    ];
    let part = |(verdict, words): (Verdict, &str)| {
        let methods = board.with(verdict).map(|comparison| comparison.method);
        let others = methods.filter(|&m| m != runner_up && m != board.choice);
        let names = Vec::from_iter(others.map(|m| board.name(m)));
        let words = match (verdict, &board.basis) {
            (Verdict::Unclear, TestBasis::Each(_)) => "not always clearly ahead of",
            (Verdict::Worse, TestBasis::Each(_)) => "always clearly ahead of",
            (Verdict::Better, TestBasis::Each(_)) => "always clearly behind",
            _ => words,
        };
        (!names.is_empty()).then(|| format!("{words} {}", listed(names)))
    };
    let parts = Vec::from_iter(kinds.into_iter().filter_map(part));
    let baseline = board.name(board.baseline);
    (!parts.is_empty()).then(|| format!("Among the rest, {baseline} is {}.", parts.join("; ")))
}

/// The simplest method that is not significantly worse, or else the best simpler one, and its cost.
fn simpler(board: &Leaderboard) -> Option<String> {
    if board.costs.is_empty() || board.choice != board.baseline {
        return None;
    }
    let choice = board.name(board.choice);
    let mut simpler =
        (board.comparisons.iter()).filter(|r| board.is_simpler(r.method, board.choice));
    let keeps_up = |r: &&Comparison| matches!(r.verdict, Verdict::Equivalent | Verdict::Unclear);
    let simplest = (simpler.clone().filter(keeps_up))
        .filter(|comparison| comparison.significant_counts()[0] == 0)
        .min_by_key(|comparison| board.complexity(comparison.method));
    Some(match simplest.or_else(|| simpler.next()) {
        None => format!("No method here is simpler than {choice}."),
        Some(comparison) => format!(
            "{} is {}. Taking it in place of {choice} {}.",
            match simplest {
                Some(_) => "The simplest method that is not clearly worse",
                None => "The best of the simpler methods",
            },
            board.name(comparison.method),
            cost(board, comparison)
        ),
    })
}

fn cost(board: &Leaderboard, comparison: &Comparison) -> String {
    let title = &board.analysis.measure.title;
    let loss = match comparison.lead.value > 0.0 {
        true => format!("costs {} in {title}", short(comparison.lead.value)),
        false => format!("costs nothing in {title}"),
    };
    let worst =
        (comparison.lead.interval).filter(|&(_, high)| high > comparison.lead.value.max(0.0));
    let worst = worst.map(|(_, high)| format!(" (at most {}, by its 95% interval)", short(high)));
    let [own, other] = [board.choice, comparison.method].map(|m| board.costs[m].work);
    let ratio = own.zip(other).map_or(1.0, |(own, other)| own / other);
    let work = match ratio {
        1000.0.. => ", for next to no computation".to_owned(),
        NOTABLE_WORK.. => format!(", for roughly 1/{} of the computation", one_digit(ratio)),
        _ if 1.0 / ratio >= NOTABLE_WORK => ", and takes more computation".to_owned(),
        _ => String::new(),
    };
    format!("{loss}{}{work}", worst.unwrap_or_default())
}

/// Rounds to one significant digit, since the estimate is rough.
fn one_digit(value: f64) -> f64 {
    let unit = 10f64.powf(value.log10().floor());
    (value / unit).round() * unit
}
