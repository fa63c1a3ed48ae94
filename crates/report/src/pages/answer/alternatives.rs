//! How the chosen method stands beside the rest, and what a simpler one costs.

use crate::findings::field::{Basis, Field, Rival, Standing};
use crate::text::{listed, short};

/// Estimates of work that differ by less than this factor are not worth a word.
const NOTABLE_WORK: f64 = 2.0;

/// `foil` has had its say.
pub fn of(field: &Field, foil: Option<usize>) -> Vec<String> {
    let Some(foil) = foil else {
        return Vec::new();
    };
    let both = [the_rest(field, foil), simpler(field)];
    both.into_iter().flatten().collect()
}

fn the_rest(field: &Field, foil: usize) -> Option<String> {
    let kinds = [
        (Standing::Better, "clearly behind"),
        (Standing::Equivalent, "as good as"),
        (Standing::Unclear, "not clearly different from"),
        (Standing::Worse, "clearly ahead of"),
    ];
    let part = |(standing, words): (Standing, &str)| {
        let methods = field.with(standing).map(|rival| rival.method);
        let others = methods.filter(|&m| m != foil && m != field.choice);
        let names = Vec::from_iter(others.map(|m| field.name(m)));
        let words = match (standing, &field.basis) {
            (Standing::Unclear, Basis::Each(_)) => "not always clearly ahead of",
            (Standing::Worse, Basis::Each(_)) => "always clearly ahead of",
            (Standing::Better, Basis::Each(_)) => "always clearly behind",
            _ => words,
        };
        (!names.is_empty()).then(|| format!("{words} {}", listed(names)))
    };
    let parts = Vec::from_iter(kinds.into_iter().filter_map(part));
    let anchor = field.name(field.anchor);
    (!parts.is_empty()).then(|| format!("Among the rest, {anchor} is {}.", parts.join("; ")))
}

/// The simplest method that keeps up, or what it costs to take one that does not.
fn simpler(field: &Field) -> Option<String> {
    if field.efforts.is_empty() || field.choice != field.anchor {
        return None;
    }
    let choice = field.name(field.choice);
    let mut simpler = (field.rivals.iter()).filter(|r| field.is_simpler(r.method, field.choice));
    let keeps_up = |r: &&Rival| matches!(r.standing, Standing::Equivalent | Standing::Unclear);
    let simplest = (simpler.clone().filter(keeps_up))
        .filter(|rival| rival.clear()[0] == 0)
        .min_by_key(|rival| field.complexity(rival.method));
    Some(match simplest.or_else(|| simpler.next()) {
        None => format!("No method here is simpler than {choice}."),
        Some(rival) => format!(
            "{} is {}. Taking it in place of {choice} {}.",
            match simplest {
                Some(_) => "The simplest method that is not clearly worse",
                None => "The best of the simpler methods",
            },
            field.name(rival.method),
            cost(field, rival)
        ),
    })
}

fn cost(field: &Field, rival: &Rival) -> String {
    let title = &field.analysis.measure.title;
    let loss = match rival.lead.value > 0.0 {
        true => format!("costs {} in {title}", short(rival.lead.value)),
        false => format!("costs nothing in {title}"),
    };
    let worst = (rival.lead.interval).filter(|&(_, high)| high > rival.lead.value.max(0.0));
    let worst = worst.map(|(_, high)| format!(" (at most {}, by its 95% interval)", short(high)));
    let ratio = field.efforts[field.choice].work / field.efforts[rival.method].work;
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
