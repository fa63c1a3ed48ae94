//! Why the chosen method: its score, and its test against the method that the headline names.

use rankbench_study::spec::{Condition, Difference, Every, Figures, Party};
use rankbench_tables::fault::counted;

use crate::findings::field::{Basis, Field, Rival, Standing};
use crate::findings::verdicts::{Finding, Verdict};
use crate::stats::ALPHA;
use crate::text::{exact, p_value, short, with_interval};

pub fn of(field: &Field, foil: Option<usize>) -> Vec<String> {
    let Some(foil) = foil else {
        return alone(field);
    };
    let foil = field.rival(field.choice, foil);
    let mut sentences = vec![lead(field, &foil), certainty(field, &foil)];
    sentences.extend(luck_of_picking(field, &foil));
    sentences
}

fn alone(field: &Field) -> Vec<String> {
    let (scores, title) = (field.analysis.scores, &field.analysis.measure.title);
    let score = field.only().map(|d| {
        let figure = short(field.figure(field.choice));
        format!("Its {title} on {} is {figure}.", scores.datasets[d].name)
    });
    let advice = "Add another method to learn whether that is good.".to_owned();
    score.into_iter().chain([advice]).collect()
}

fn lead(field: &Field, foil: &Rival) -> String {
    let (analysis, title) = (field.analysis, &field.analysis.measure.title);
    let (choice, other) = (field.name(field.choice), field.name(foil.method));
    let [own, theirs] = [field.choice, foil.method].map(|m| field.figure(m));
    let is_first = field.order[0] == field.choice;
    let place = match field.order.iter().position(|&m| m == foil.method) {
        Some(0) => ", which scores best",
        Some(1) if is_first => ", which comes next",
        _ => "",
    };
    let gap = match foil.lead.value < 0.0 {
        true => format!("trails by {}", with_interval(foil.lead.negated())),
        false => format!("leads by {}", with_interval(foil.lead)),
    };
    let Some(d) = field.only() else {
        let rank = match is_first {
            true => format!("the best mean rank in {title}, {own:.2}"),
            false => format!("a mean rank of {own:.2} in {title}"),
        };
        let record = match analysis
            .compared(field.choice, foil.method)
            .map(|c| c.tally)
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
    match (foil.lead.value == 0.0, is_first) {
        (true, _) => format!("On {name}, {choice} and {other} have the same {title}, {own}."),
        (_, true) => format!(
            "On {name}, {choice} has the best {title}, {own}, against {theirs} for {other}{place}. It {gap}."
        ),
        (_, false) => format!(
            "On {name}, the {title} of {choice} is {own}, against {theirs} for {other}{place}. It {gap}."
        ),
    }
}

fn certainty(field: &Field, foil: &Rival) -> String {
    let measure = field.analysis.measure;
    if foil.standing == Standing::Untested {
        return format!("How sure that is cannot be said: {}.", lack(field));
    }
    let Some(test) = &foil.test else {
        let (choice, other) = (field.name(field.choice), field.name(foil.method));
        let outcome = match foil.clear() {
            [0, 0] => "neither is clearly ahead on any".to_owned(),
            [ahead, 0] => format!("{choice} is clearly ahead of {other} on {ahead}"),
            [ahead, behind] => format!(
                "{choice} is clearly behind {other} on {behind}, and clearly ahead on {ahead}"
            ),
        };
        return format!(
            "These data sets are too few to speak for others. By the {} on each, {outcome}.",
            field.test_name()
        );
    };
    let basis = field.only().map(|d| format!(" on {}", measure.basis(d)));
    let (p, name) = (p_value(test.p), field.test_name());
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

fn lack(field: &Field) -> String {
    let (scores, measure) = (field.analysis.scores, field.analysis.measure);
    match (field.analysis.reference, field.only()) {
        (Some(m), _) if !field.has_reference() => {
            format!("each method was tested against {} alone", field.name(m))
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

/// A method that beats all others needs no allowance for their number. One that beats only the
/// reference does.
fn luck_of_picking(field: &Field, foil: &Rival) -> Option<String> {
    let test = foil
        .test
        .as_ref()
        .filter(|_| field.choice != field.anchor)?;
    (test.p_adjusted >= ALPHA).then(|| {
        format!(
            "It was picked from {} that were tried against {}, and one of so many may pass by luck: confirm it on other data.",
            field.rivals.len(),
            field.name(field.anchor)
        )
    })
}

/// Where a claim about the anchor and a rival ends otherwise than their standing, what it asks instead.
pub fn other_questions(field: &Field, findings: &[Finding]) -> Vec<String> {
    let tell = |finding: &Finding| {
        let Condition::Difference(claim) = &finding.claim.condition else {
            return None;
        };
        let (of, over) = (sole(&claim.gain.of)?, sole(&claim.gain.over)?);
        let is_beats = claim.less.is_none() && claim.rope.is_none() && of != over;
        let is_shown = [of, over].contains(&field.anchor)
            && [of, over].iter().all(|m| field.order.contains(m));
        if !is_beats || !is_shown || finding.claim.metric != field.analysis.measure.name {
            return None;
        }
        let expected = match field.rival(of, over).standing {
            Standing::Worse => Verdict::Supported,
            Standing::Better => Verdict::Contradicted,
            _ => Verdict::Inconclusive,
        };
        (finding.evidence.verdict != expected).then(|| {
            format!(
                "The claim that {} beats {} is {}, since it asks another question: {}.",
                field.name(of),
                field.name(over),
                finding.evidence.verdict.name(),
                question(field, claim)
            )
        })
    };
    findings.iter().filter_map(tell).collect()
}

fn sole(party: &Party) -> Option<usize> {
    match &party.figures {
        Figures::Methods(methods) if methods.len() == 1 => Some(methods[0]),
        _ => None,
    }
}

fn question(field: &Field, claim: &Difference) -> &'static str {
    let is_on_all = claim.gain.datasets.len() >= field.analysis.measure.datasets().count();
    match (claim.every, &field.basis) {
        (Some(Every::Split), _) => "whether it wins on every split",
        (Some(Every::Dataset), _) => "whether it wins on each data set",
        _ if !is_on_all => "which wins on some of the data sets",
        (None, Basis::One(_)) => "which wins on average over the variants of the data set",
        (None, Basis::Each(_)) => "which wins on data sets in general",
        _ if claim.relative => "which wins when each gain is a share of the score",
        _ => "which wins wherever both have scores, whether or not the other methods do",
    }
}
