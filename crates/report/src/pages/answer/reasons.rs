//! Why the chosen method: its score, and its test against the method that the headline names.

use rankbench_study::spec::{Condition, Difference, Every, ScoreSource, Side};
use rankbench_tables::fault::counted;

use crate::findings::leaderboard::{Comparison, Leaderboard, TestBasis, Verdict};
use crate::findings::verdicts::{ClaimVerdict, Finding};
use crate::stats::ALPHA;
use crate::text::{exact, p_value, short, with_interval};

pub fn of(board: &Leaderboard, runner_up: Option<usize>) -> Vec<String> {
    let Some(runner_up) = runner_up else {
        return alone(board);
    };
    let runner_up = board.comparison(board.choice, runner_up);
    let mut sentences = vec![lead(board, &runner_up), certainty(board, &runner_up)];
    sentences.extend(selection_caveat(board, &runner_up));
    sentences
}

fn alone(board: &Leaderboard) -> Vec<String> {
    let (scores, title) = (board.analysis.scores, &board.analysis.measure.title);
    let score = board.only().map(|d| {
        let score = short(board.score(board.choice));
        format!("Its {title} on {} is {score}.", scores.datasets[d].name)
    });
    let advice = "Add another method to learn whether that is good.".to_owned();
    score.into_iter().chain([advice]).collect()
}

fn lead(board: &Leaderboard, runner_up: &Comparison) -> String {
    let (analysis, title) = (board.analysis, &board.analysis.measure.title);
    let (choice, other) = (board.name(board.choice), board.name(runner_up.method));
    let [own, theirs] = [board.choice, runner_up.method].map(|m| board.score(m));
    let is_first = board.order[0] == board.choice;
    let place = match board.order.iter().position(|&m| m == runner_up.method) {
        Some(0) => ", which scores best",
        Some(1) if is_first => ", which comes next",
        _ => "",
    };
    let gap = match runner_up.lead.value < 0.0 {
        true => format!("trails by {}", with_interval(runner_up.lead.negated())),
        false => format!("leads by {}", with_interval(runner_up.lead)),
    };
    let Some(d) = board.only() else {
        let rank = match is_first {
            true => format!("the best mean rank in {title}, {own:.2}"),
            false => format!("a mean rank of {own:.2} in {title}"),
        };
        let record = match analysis
            .compared(board.choice, runner_up.method)
            .map(|c| c.win_tie_loss)
        {
            Some(t) if t.wins + t.losses == 0 => "The two score the same on each".to_owned(),
            Some(t) => format!(
                "It is better on {} and worse on {}, and typically {gap}",
                t.wins, t.losses
            ),
            None => format!("It {gap}"),
        };
        let datasets = counted(analysis.families.len(), "data set");
        return format!(
            "Over {datasets}, {choice} has {rank}, against {theirs:.2} for {other}{place}. {record}."
        );
    };
    let (name, own, theirs) = (&analysis.scores.datasets[d].name, short(own), short(theirs));
    match (runner_up.lead.value == 0.0, is_first) {
        (true, _) => format!("On {name}, {choice} and {other} have the same {title}, {own}."),
        (_, true) => format!(
            "On {name}, {choice} has the best {title}, {own}, against {theirs} for {other}{place}. It {gap}."
        ),
        (_, false) => format!(
            "On {name}, the {title} of {choice} is {own}, against {theirs} for {other}{place}. It {gap}."
        ),
    }
}

fn certainty(board: &Leaderboard, runner_up: &Comparison) -> String {
    let measure = board.analysis.measure;
    if runner_up.verdict == Verdict::Untested {
        return format!("How sure that is cannot be said: {}.", lack(board));
    }
    let Some(test) = &runner_up.test else {
        let (choice, other) = (board.name(board.choice), board.name(runner_up.method));
        let outcome = match runner_up.significant_counts() {
            [0, 0] => "neither is clearly ahead on any".to_owned(),
            [ahead, 0] => format!("{choice} is clearly ahead of {other} on {ahead}"),
            [ahead, behind] => format!(
                "{choice} is clearly behind {other} on {behind}, and clearly ahead on {ahead}"
            ),
        };
        return format!(
            "These data sets are too few to speak for others. By the {} on each, {outcome}.",
            board.test_name()
        );
    };
    let basis = board.only().map(|d| format!(" on {}", measure.basis(d)));
    let (p, name) = (p_value(test.p), board.test_name());
    let evidence = format!("p = {p} by the {name}{}", basis.unwrap_or_default());
    let (rope, probability) = (exact(measure.rope), test.posterior.equivalent);
    let small = format!("under {rope} with probability {probability:.2}");
    match (test.differs(), test.is_equivalent()) {
        (true, false) => format!("That is unlikely to be chance: {evidence}."),
        (true, true) => {
            format!("That is unlikely to be chance ({evidence}), but it is small: {small}.")
        }
        (false, true) => format!("The difference could be chance ({evidence}), and it is {small}."),
        (false, false) => format!("The difference could be chance: {evidence}."),
    }
}

fn lack(board: &Leaderboard) -> String {
    let (scores, measure) = (board.analysis.scores, board.analysis.measure);
    match (board.analysis.reference, board.only()) {
        (Some(m), _) if !board.has_reference() => {
            format!("each method was tested against {} alone", board.name(m))
        }
        (_, None) => "there are too few data sets for a test".to_owned(),
        (_, Some(d))
            if measure.values[d][0].len() > 1 && scores.datasets[d].test_ratio.is_none() =>
        {
            "a test needs the share of the rows that each split tests on".to_owned()
        }
        (_, Some(d)) => format!("a test needs more than {}", measure.basis(d)),
    }
}

/// A method that beats all others needs no correction for multiple tests. One that beats only
/// the reference does.
fn selection_caveat(board: &Leaderboard, runner_up: &Comparison) -> Option<String> {
    let test = runner_up
        .test
        .as_ref()
        .filter(|_| board.choice != board.baseline)?;
    (test.p_adjusted >= ALPHA).then(|| {
        format!(
            "It was picked from {} that were tried against {}, and one of so many may pass by luck: confirm it on other data.",
            board.comparisons.len(),
            board.name(board.baseline)
        )
    })
}

/// Explains each claim about the baseline whose verdict differs from the leaderboard's.
pub fn other_questions(board: &Leaderboard, findings: &[Finding]) -> Vec<String> {
    let sentence = |finding: &Finding| {
        let Condition::Difference(claim) = &finding.claim.condition else {
            return None;
        };
        let (of, over) = (sole(&claim.gain.of)?, sole(&claim.gain.over)?);
        let is_beats = claim.less.is_none() && claim.rope.is_none() && of != over;
        let is_shown = [of, over].contains(&board.baseline)
            && [of, over].iter().all(|m| board.order.contains(m));
        if !is_beats || !is_shown || finding.claim.metric != board.analysis.measure.name {
            return None;
        }
        let expected = match board.comparison(of, over).verdict {
            Verdict::Worse => ClaimVerdict::Supported,
            Verdict::Better => ClaimVerdict::Contradicted,
            _ => ClaimVerdict::Inconclusive,
        };
        (finding.evidence.verdict != expected).then(|| {
            format!(
                "The claim that {} beats {} is {}, since it asks another question: {}.",
                board.name(of),
                board.name(over),
                finding.evidence.verdict.name(),
                question(board, claim)
            )
        })
    };
    findings.iter().filter_map(sentence).collect()
}

fn sole(side: &Side) -> Option<usize> {
    match &side.figures {
        ScoreSource::Methods(methods) if methods.len() == 1 => Some(methods[0]),
        _ => None,
    }
}

fn question(board: &Leaderboard, claim: &Difference) -> &'static str {
    let is_on_all = claim.gain.datasets.len() >= board.analysis.measure.datasets().count();
    match (claim.every, &board.basis) {
        (Some(Every::Split), _) => "whether it wins on every split",
        (Some(Every::Dataset), _) => "whether it wins on each data set",
        _ if !is_on_all => "which wins on some of the data sets",
        (None, TestBasis::One(_)) => "which wins on average over the variants of the data set",
        (None, TestBasis::Each(_)) => "which wins on data sets in general",
        _ if claim.relative => "which wins when each gain is a share of the score",
        _ => "which wins wherever both have scores, whether or not the other methods do",
    }
}
