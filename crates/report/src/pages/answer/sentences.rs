//! The answer in words.

use rankbench_tables::fault::counted;

use crate::findings::field::{Field, Rival, Standing};
use crate::stats::ALPHA;
use crate::text::{exact, listed, p_value, short, with_interval};

/// Estimates of work that differ by less than this factor are not worth a word.
const NOTABLE_WORK: f64 = 2.0;

pub fn headline(field: &Field) -> String {
    let (best, title) = (field.name(field.best), &field.analysis.measure.title);
    let is_close =
        |rival: &&Rival| matches!(rival.standing, Standing::Unclear | Standing::Equivalent);
    if field.rivals.is_empty() {
        format!("{best} is the only method with a score in {title}.")
    } else if let Some(simpler) = field.simplest(|rival| rival.standing == Standing::Equivalent) {
        format!(
            "Use {}: it is as good as {best}, and simpler.",
            field.name(simpler.method)
        )
    } else if field
        .rivals
        .iter()
        .all(|rival| rival.standing == Standing::Worse)
    {
        format!("Use {best}: it is clearly ahead.")
    } else if let Some(rival) = field.rivals.iter().find(is_close) {
        let other = field.name(rival.method);
        match rival.standing {
            Standing::Unclear => format!("Use {best}, though it is not clearly ahead of {other}."),
            _ => format!("Use {best} or {other}: one is as good as the other."),
        }
    } else {
        format!("{best} scores best, but its lead is untested.")
    }
}

pub fn body(field: &Field) -> Vec<String> {
    let mut sentences = Vec::new();
    match field.rivals.first() {
        None => sentences.extend(alone(field)),
        Some(next) => {
            sentences.extend([lead(field, next), certainty(field, next)]);
            sentences.extend(alternative(field));
        }
    }
    let mut datasets = field
        .analysis
        .measure
        .datasets()
        .map(|d| &field.analysis.scores.datasets[d]);
    if datasets.any(|dataset| dataset.tests_on_training_rows) {
        sentences.push("Scores on the training rows flatter a flexible method: hold rows out before you choose.".to_owned());
    }
    sentences
}

fn alone(field: &Field) -> Vec<String> {
    let score = field.only.map(|d| {
        let (title, name) = (
            &field.analysis.measure.title,
            &field.analysis.scores.datasets[d].name,
        );
        format!(
            "Its {title} on {name} is {}.",
            short(field.figure(field.best))
        )
    });
    let advice = "Add another method to learn whether that is good.".to_owned();
    score.into_iter().chain([advice]).collect()
}

fn lead(field: &Field, next: &Rival) -> String {
    let (analysis, title) = (field.analysis, &field.analysis.measure.title);
    let (best, rival) = (field.name(field.best), field.name(next.method));
    let [own, theirs] = [field.best, next.method].map(|m| field.figure(m));
    let lead = with_interval(next.lead);
    match field.only {
        Some(d) if next.lead.value == 0.0 => {
            format!(
                "On {}, {best} and {rival} have the same {title}, {}.",
                analysis.scores.datasets[d].name,
                short(own)
            )
        }
        Some(d) => format!(
            "On {}, {best} has the best {title}, {}, against {} for {rival}, which comes next. That is a lead of {lead}.",
            analysis.scores.datasets[d].name,
            short(own),
            short(theirs)
        ),
        None => {
            let wins = next
                .test
                .as_ref()
                .map(|test| format!(" is better on {} of them, and", test.tally.wins));
            format!(
                "Over {}, {best} has the best mean rank in {title}, {own:.2}, against {theirs:.2} for {rival}, which comes next. \
                 It{} typically leads by {lead}.",
                counted(analysis.families.len(), "data set"),
                wins.unwrap_or_default()
            )
        }
    }
}

fn certainty(field: &Field, next: &Rival) -> String {
    let (analysis, measure) = (field.analysis, field.analysis.measure);
    let Some(test) = next
        .test
        .as_ref()
        .filter(|_| next.standing != Standing::Untested)
    else {
        let cause = match (analysis.reference, field.only) {
            (Some(m), _) if ![field.best, next.method].contains(&m) => {
                format!("each method was tested against {} alone", field.name(m))
            }
            (_, None) => "there are too few data sets for a test".to_owned(),
            (_, Some(d))
                if measure.values[d][0].len() > 1
                    && analysis.scores.datasets[d].test_ratio.is_none() =>
            {
                "a test needs the share of the rows that each split tests on".to_owned()
            }
            (_, Some(d)) => format!("a test needs more than {}", measure.basis(d)),
        };
        return format!("How sure that is cannot be said: {cause}.");
    };
    if field.is_by_dataset() {
        let [ahead, behind] = next.clear;
        return format!(
            "These data sets are too few to speak for others. Tested on each, it is clearly ahead of {} on {ahead} and clearly behind on {behind}.",
            field.name(next.method)
        );
    }
    let (how, pairs) = match field.only {
        Some(d) => (
            format!("{} on {}", measure.test_name([d]), measure.basis(d)),
            analysis.within[d].len(),
        ),
        None => ("Wilcoxon test".to_owned(), analysis.across.len()),
    };
    let adjusted = match pairs {
        1 => String::new(),
        _ => format!(", allowing for {pairs} pairs of methods"),
    };
    let evidence = format!("p = {} by the {how}{adjusted}", p_value(test.p_adjusted));
    let small = format!(
        "under {} with probability {:.2}",
        exact(measure.rope),
        test.posterior.equivalent
    );
    match (next.standing, test.posterior.equivalent >= 1.0 - ALPHA) {
        (Standing::Worse, false) => format!("The lead is unlikely to be chance: {evidence}."),
        (Standing::Worse, true) => {
            format!("The lead is unlikely to be chance ({evidence}), but it is small: {small}.")
        }
        (_, true) => format!("The difference could be chance ({evidence}), and it is {small}."),
        (_, false) => format!("The lead could be chance: {evidence}."),
    }
}

/// The simplest method that keeps up, or what it costs to take one that does not.
fn alternative(field: &Field) -> Option<String> {
    let keeps_up =
        |rival: &Rival| matches!(rival.standing, Standing::Equivalent | Standing::Unclear);
    if let Some(rival) = field.simplest(keeps_up) {
        let name = field.name(rival.method);
        return Some(format!(
            "The simplest method that is not clearly worse is {name}. Choosing it {}.",
            cost(field, rival)
        ));
    }
    let best = field.name(field.best);
    let others = field.rivals.iter().filter(|rival| keeps_up(rival));
    let names: Vec<&str> = others.map(|rival| field.name(rival.method)).collect();
    let peers = (!names.is_empty()).then(|| format!("Not clearly worse: {}.", listed(names)));
    let Some(own) = field.efforts.get(field.best) else {
        return peers;
    };
    let is_simpler = |rival: &&Rival| field.efforts[rival.method].complexity < own.complexity;
    let simpler = match field.rivals.iter().find(is_simpler) {
        None => format!("No method here is simpler than {best}."),
        Some(rival) => format!(
            "{}: the best of them, {}, {}.",
            match rival.standing {
                Standing::Worse => "Every simpler method is clearly worse",
                _ => "The simpler methods score worse",
            },
            field.name(rival.method),
            cost(field, rival)
        ),
    };
    Some(Vec::from_iter(peers.into_iter().chain([simpler])).join(" "))
}

fn cost(field: &Field, rival: &Rival) -> String {
    let title = &field.analysis.measure.title;
    let loss = match rival.lead.value > 0.0 {
        true => format!("costs {} in {title}", short(rival.lead.value)),
        false => format!("costs nothing in {title}"),
    };
    let worst = rival
        .lead
        .interval
        .filter(|&(_, high)| high > rival.lead.value.max(0.0));
    let worst = worst.map(|(_, high)| format!(" (at most {}, by its 95% interval)", short(high)));
    let ratio = field.efforts[field.best].work / field.efforts[rival.method].work;
    let work = match ratio {
        1000.0.. => ", for next to no computation".to_owned(),
        NOTABLE_WORK.. => format!(", for roughly 1/{} of the computation", one_digit(ratio)),
        _ if 1.0 / ratio >= NOTABLE_WORK => ", and takes more computation".to_owned(),
        _ => String::new(),
    };
    format!("{loss}{}{work}", worst.unwrap_or_default())
}

/// The estimate deserves no more.
fn one_digit(value: f64) -> f64 {
    let unit = 10f64.powf(value.log10().floor());
    (value / unit).round() * unit
}
