//! What a regression found, in plain words.

use rankbench_models::contract::regression::{Estimate, Regression, Slope, StandardErrors, Term};
use rankbench_models::model::NamedTarget;

use super::effect::{effect, effect_figure, has_odds, p, step_figure, z};
use super::{assumption, table};
use crate::stats::ALPHA;
use crate::text::listed;

/// Terms that get a sentence each.
const MOST_DESCRIBED: usize = 3;

/// A term, by its strongest estimate.
struct StrongestEffect<'a> {
    term: &'a Term,
    slope: &'a Slope,
    estimate: Estimate,
    strength: f64,
}

impl<'a> StrongestEffect<'a> {
    fn of(term: &'a Term) -> Option<Self> {
        let lead = |slope: &'a Slope, estimate: Estimate| {
            let strength = z(estimate).or(Some(estimate.value? * term.step))?.abs();
            Some(Self {
                term,
                slope,
                estimate,
                strength,
            })
        };
        let leads = |slope: &'a Slope| slope.estimates.iter().filter_map(move |&e| lead(slope, e));
        (term.slopes.iter().flat_map(leads)).max_by(|a, b| a.strength.total_cmp(&b.strength))
    }

    /// After Bonferroni's correction for having picked it among the term's estimates.
    fn is_clear(&self) -> bool {
        let count = self.term.slopes.len() * self.slope.estimates.len();
        p(self.estimate).is_none_or(|p| p * (count as f64) < ALPHA)
    }
}

pub fn all(regression: &Regression, target: &NamedTarget) -> Vec<String> {
    let mut leads = Vec::from_iter(regression.terms.iter().filter_map(StrongestEffect::of));
    // An estimate without an error, among others that have one, shows nothing.
    leads.retain(|lead| lead.estimate.error.is_some() || regression.sample.is_none());
    leads.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    // Opposite effects at the two ends can cancel in the one estimate.
    let failing = assumption::failing(regression);
    let (clear, unclear): (Vec<_>, Vec<_>) = leads
        .iter()
        .partition(|lead| lead.is_clear() || failing.contains(&lead.term));
    let names = |leads: &[&StrongestEffect]| listed(leads.iter().map(|lead| &lead.term.name));
    let name = &target.name;
    let described = clear.iter().take(MOST_DESCRIBED);
    let mut findings = Vec::from_iter(described.map(|lead| sentence(regression, lead, name)));
    if leads.is_empty() {
        findings.push(format!("No column's effect on {name} can be estimated."));
    } else if clear.is_empty() {
        findings.push(format!("No column shows a clear association with {name}."));
    } else {
        let mut rest = Vec::new();
        rest.extend(
            (clear.len() > MOST_DESCRIBED && regression.sample.is_some()).then(|| {
                format!(
                    "The association is also clear for {}.",
                    names(&clear[MOST_DESCRIBED..])
                )
            }),
        );
        rest.extend(
            (!unclear.is_empty())
                .then(|| format!("No clear association shows for {}.", names(&unclear))),
        );
        rest.push(format!(
            "Each figure holds the other columns fixed, and is no proof of a cause. Higher means \
             from {} toward {}.",
            target.labels[0],
            target.labels[target.labels.len() - 1]
        ));
        findings.push(rest.join(" "));
    }
    let lacks =
        |term: &&Term| (term.slopes.iter().flat_map(|s| &s.estimates)).any(|e| e.value.is_none());
    let lacking = listed(regression.terms.iter().filter(lacks).map(|term| &term.name));
    findings.extend(
        (!lacking.is_empty()).then(|| {
            format!("Estimates are missing for {lacking}; the notes of the table say why.")
        }),
    );
    findings.extend(assumption::verdict(regression));
    if let StandardErrors::Penalised | StandardErrors::Balanced | StandardErrors::Unrecorded =
        regression.errors
    {
        findings.push(table::errors(regression));
    }
    findings
}

fn by_threshold<'a>(term: &Term, slope: &'a Slope) -> &'a [Estimate] {
    match term.is_free {
        true => &slope.estimates,
        false => &slope.separately,
    }
}

fn sentence(regression: &Regression, lead: &StrongestEffect, target: &str) -> String {
    let term = lead.term;
    let text = |value| effect_figure(regression, value);
    let varies = term.is_free || assumption::failing(regression).contains(&term);
    let range = |slope: &Slope| {
        let values = by_threshold(term, slope).iter().filter_map(|one| one.value);
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    };
    let widest = term
        .slopes
        .iter()
        .max_by(|a, b| range(a).total_cmp(&range(b)));
    let slope = widest
        .filter(|&slope| varies && range(slope) > 0.0)
        .unwrap_or(lead.slope);
    let each = by_threshold(term, slope);
    let at_cuts = each
        .iter()
        .zip(&regression.thresholds)
        .filter_map(|(&one, (cut, _))| Some((effect(regression, one, term.step)?.value, cut)));
    let mut at_cuts = Vec::from_iter(at_cuts.filter(|_| varies));
    at_cuts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let shown = effect(regression, lead.estimate, term.step).expect("a lead has a value");
    let (amount, detail) = match &at_cuts[..] {
        [(least, first), .., (most, last)] => (
            format!("{} to {}", text(*least), text(*most)),
            format!(", by threshold: the least at {first}, the most at {last}"),
        ),
        _ => (
            text(shown.value),
            shown.interval.map_or(String::new(), |(low, high)| {
                format!(" (95% interval {} to {})", text(low), text(high))
            }),
        ),
    };
    let is_part_of = |whole: &Term, part: &Term| {
        whole != part
            && part
                .name
                .split(':')
                .all(|own| whole.name.split(':').any(|f| f == own))
    };
    let parts = regression
        .terms
        .iter()
        .filter(|part| is_part_of(term, part));
    let subject = match (&term.base, parts.count()) {
        (Some(base), _) => format!("Against {base}, {}", slope.name),
        (None, 0) => format!("A rise of {} in {}", step_figure(term), term.name),
        (None, _) if term.step == 1.0 => format!("The interaction {}", slope.name),
        (None, _) => format!("The interaction {}, per {},", slope.name, step_figure(term)),
    };
    let condition = match regression.terms.iter().any(|whole| is_part_of(whole, term)) {
        true => ", where the columns that it interacts with are 0 or at their base",
        false => "",
    };
    let link = regression.link.name();
    match has_odds(regression) {
        true => format!(
            "{subject} multiplies the odds of a higher {target} by {amount}{detail}{condition}."
        ),
        false => {
            let way = if shown.value > 0.0 { "higher" } else { "lower" };
            let crosses = at_cuts.iter().any(|one| one.0 * shown.value < 0.0);
            let way = if crosses { "different" } else { way };
            format!(
                "{subject} goes with a {way} {target}: {amount} on the {link} scale{detail}{condition}."
            )
        }
    }
}
