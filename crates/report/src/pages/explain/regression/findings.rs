//! What a regression found, in plain words. The joint tests decide what is said of a column, and
//! each figure is a row of a table.

use rankbench_models::contract::regression::{
    Contrast, Estimate, Hypothesis, Regression, Slope, StandardErrors, Term,
};
use rankbench_models::model::NamedTarget;

use super::effect::{
    deviation, effect, effect_figure, figure, has_odds, p, p_phrase, step_figure, z,
};
use super::{assumption, joint_tests, table};
use crate::stats::ALPHA;
use crate::text::listed;

/// Columns that get a sentence each.
const MOST_DESCRIBED: usize = 3;

/// A column, with all the terms that it enters.
struct ColumnEvidence<'a> {
    name: &'a str,
    terms: Vec<&'a Term>,
    p: Option<f64>,
    /// Its largest z, or without errors its largest effect.
    strength: f64,
}

/// Earlier releases stored no columns, and only the names tell.
fn columns_of<'a>(regression: &Regression, term: &'a Term) -> Vec<&'a str> {
    let is_term = |part: &str| regression.terms.iter().any(|other| other.name == part);
    match &term.columns[..] {
        [] if term.name.split(':').all(is_term) => term.name.split(':').collect(),
        [] => vec![&term.name],
        columns => columns.iter().map(String::as_str).collect(),
    }
}

fn estimates(term: &Term) -> impl Iterator<Item = Estimate> {
    term.slopes
        .iter()
        .flat_map(|slope| slope.estimates.iter().copied())
}

fn strength(estimate: Estimate, step: f64) -> f64 {
    (z(estimate).or(estimate.value.map(|value| value * step))).map_or(-1.0, f64::abs)
}

impl<'a> ColumnEvidence<'a> {
    fn all(regression: &'a Regression) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for term in &regression.terms {
            for name in columns_of(regression, term) {
                match all.iter_mut().find(|column| column.name == name) {
                    Some(column) => column.terms.push(term),
                    None => all.push(Self {
                        name,
                        terms: vec![term],
                        p: None,
                        strength: 0.0,
                    }),
                }
            }
        }
        for column in &mut all {
            let strengths = (column.terms.iter())
                .flat_map(|term| estimates(term).map(|one| strength(one, term.step)));
            column.strength = strengths.fold(-1.0, f64::max);
            column.p = match regression.joint_tests.is_empty() {
                false => joint_p(regression, column.name, Hypothesis::NoEffect),
                // Bonferroni's bound stands in for the test that an earlier release did not make.
                true => {
                    let each = Vec::from_iter(column.estimates().filter_map(p));
                    (each.iter().map(|p| (p * each.len() as f64).min(1.0))).reduce(f64::min)
                }
            };
        }
        all.retain(|column| column.strength >= 0.0);
        let p = |column: &Self| column.p.unwrap_or(1.0);
        all.sort_by(|a, b| {
            p(a).total_cmp(&p(b))
                .then(b.strength.total_cmp(&a.strength))
        });
        all
    }

    fn estimates(&self) -> impl Iterator<Item = Estimate> {
        self.terms.iter().flat_map(|term| estimates(term))
    }

    /// Whether a p that is not small speaks for all of it: no slope separates or lacks an error.
    fn is_tested_whole(&self, regression: &Regression) -> bool {
        match regression
            .joint_tests
            .iter()
            .find(|joint| joint.name == self.name)
        {
            Some(joint) => joint.is_complete && self.p.is_some(),
            None => self.estimates().all(|one| one.error.is_some()),
        }
    }
}

fn joint_p(regression: &Regression, name: &str, hypothesis: Hypothesis) -> Option<f64> {
    let mut tests = regression.joint_tests.iter();
    joint_tests::p(
        regression,
        tests.find(|one| one.name == name && one.hypothesis == hypothesis)?,
    )
}

pub fn all(regression: &Regression, target: &NamedTarget) -> Vec<String> {
    let (columns, name) = (ColumnEvidence::all(regression), &target.name);
    let has_tests = regression.estimates().any(|one| one.error.is_some());
    // Opposite effects at the two ends can cancel in the one estimate, which Brant's test shows.
    let failing = assumption::failing(regression);
    let (mut clear, mut unclear, mut untested) = (Vec::new(), Vec::new(), Vec::new());
    for column in &columns {
        if !has_tests || column.p.is_some_and(|p| p < ALPHA) {
            clear.push(column);
        } else if !column.is_tested_whole(regression) {
            untested.push(column.name);
        } else if !column.terms.iter().any(|term| failing.contains(term)) {
            unclear.push(column.name);
        }
    }
    let lacks = |term: &&Term| estimates(term).any(|one| one.value.is_none());
    let lacking = listed(regression.terms.iter().filter(lacks).map(|term| &term.name));
    let described = clear.iter().take(MOST_DESCRIBED);
    let mut findings =
        Vec::from_iter(described.filter_map(|column| sentence(regression, column, name)));
    let mut rest = Vec::new();
    if columns.is_empty() {
        rest.push(format!("No column's effect on {name} can be estimated."));
    } else if unclear.len() == columns.len() && lacking.is_empty() {
        rest.push(format!("No column shows a clear association with {name}."));
    } else {
        let more = listed(clear.iter().skip(MOST_DESCRIBED).map(|column| column.name));
        rest.extend(
            (has_tests && !more.is_empty())
                .then(|| format!("The association is also clear for {more}.")),
        );
        rest.extend(
            (!unclear.is_empty())
                .then(|| format!("No clear association shows for {}.", listed(&unclear))),
        );
        rest.extend(
            (!untested.is_empty())
                .then(|| format!("There is no test of the whole of {}.", listed(&untested))),
        );
    }
    rest.extend((!findings.is_empty()).then(|| {
        format!(
            "Each figure holds the other columns fixed, and is no proof of a cause. Higher means \
             from {} toward {}.",
            target.labels[0],
            target.labels[target.labels.len() - 1]
        )
    }));
    let rest = (!rest.is_empty()).then(|| rest.join(" "));
    match findings.is_empty() {
        true => findings.extend(rest.into_iter().chain(shapes(regression))),
        false => findings.extend(shapes(regression).into_iter().chain(rest)),
    }
    findings.extend(random_intercept(regression));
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

/// What the tests say of interactions and of straight lines.
fn shapes(regression: &Regression) -> Option<String> {
    let sentences = regression.joint_tests.iter().filter_map(|joint| {
        let (name, p) = (&joint.name, joint_tests::p(regression, joint)?);
        let claim = match (joint.hypothesis, p < ALPHA) {
            (Hypothesis::NoEffect, _) => return None,
            (_, false) if !joint.is_complete => return None,
            (Hypothesis::NoInteraction, true) => format!("The interaction {name} is clear"),
            (Hypothesis::NoInteraction, false) => format!("The interaction {name} may be chance"),
            (Hypothesis::Linear, true) => format!("The effect of {name} is curved"),
            (Hypothesis::Linear, false) => {
                format!("Nothing speaks against a straight line in {name}")
            }
        };
        Some(format!("{claim} ({}).", p_phrase(p)))
    });
    Some(Vec::from_iter(sentences).join(" ")).filter(|text| !text.is_empty())
}

fn random_intercept(regression: &Regression) -> Option<String> {
    let random = regression.random.as_ref()?;
    let (sd, column) = (deviation(random.sd)?, &random.column);
    let interval = sd.interval.map_or(String::new(), |(low, high)| {
        format!(" (95% interval {} to {})", figure(low), figure(high))
    });
    let effects = if has_odds(regression) {
        "odds ratios"
    } else {
        "slopes"
    };
    Some(match sd.value > 0.0 {
        true => format!(
            "The intercepts of {column} have a standard deviation of {}{interval}. The {effects} hold \
             within a group of {column}, and the probabilities average over the groups.",
            figure(sd.value)
        ),
        false => format!(
            "The groups of {column} differ no more than chance makes them: the standard deviation of \
             their intercepts is 0, so the {effects} within a group hold across groups too."
        ),
    })
}

/// One difference, and what it comes to at each of some places.
struct Effects {
    subject: String,
    step: f64,
    /// An empty place is everywhere.
    places: Vec<(String, Estimate)>,
}

impl Effects {
    /// The contrast that has the column's strongest estimate. A curve may turn, so a spline gets
    /// those of both its ends.
    fn of_contrasts(regression: &Regression, column: &ColumnEvidence) -> Vec<Self> {
        let own = (regression.contrasts.iter()).filter(|one| one.column == column.name);
        let size = |one: &Contrast| strength(one.estimate, 1.0);
        let mut leads = match column.terms.iter().any(|term| term.has_spline) {
            true => Vec::from_iter(own.clone().take(1).chain(own.clone().next_back())),
            false => Vec::from_iter(own.clone().max_by(|a, b| size(a).total_cmp(&size(b)))),
        };
        leads.dedup_by_key(|one| &one.name);
        let effects = |lead: &Contrast| {
            let same = own.clone().filter(|one| one.name == lead.name);
            Self {
                subject: lead.name.clone(),
                step: 1.0,
                places: same.map(|one| (one.at.clone(), one.estimate)).collect(),
            }
        };
        leads.into_iter().map(effects).collect()
    }

    /// The strongest slope among the column's own terms.
    fn of_slopes(regression: &Regression, column: &ColumnEvidence) -> Option<Self> {
        let is_own = |term: &&&Term| columns_of(regression, term).len() == 1 && !term.has_spline;
        let own = column.terms.iter().filter(is_own);
        let slopes = own
            .clone()
            .flat_map(|&term| term.slopes.iter().map(move |slope| (term, slope)));
        let size = |(term, slope): &(&Term, &Slope)| {
            (slope.estimates.iter().map(|&one| strength(one, term.step))).fold(-1.0, f64::max)
        };
        let (term, slope) = slopes.max_by(|a, b| size(a).total_cmp(&size(b)))?;
        let bases = (own.count() < column.terms.len())
            .then(|| "the baseline of its interactions".to_owned());
        let place = |(&estimate, (cut, _)): (&Estimate, &(String, _))| {
            let cut = term.is_free.then(|| format!("threshold {cut}"));
            (
                Vec::from_iter(bases.iter().cloned().chain(cut)).join(", "),
                estimate,
            )
        };
        Some(Self {
            subject: match &term.base {
                Some(base) => format!("against {base}, {}", slope.name),
                None => format!("a rise of {} in {}", step_figure(term), term.name),
            },
            step: term.step,
            places: slope
                .estimates
                .iter()
                .zip(&regression.thresholds)
                .map(place)
                .collect(),
        })
    }
}

fn clause(regression: &Regression, effects: Effects, target: &str) -> Option<String> {
    let Effects {
        subject,
        step,
        mut places,
    } = effects;
    places.retain(|place| place.1.value.is_some());
    // The two extremes, in the table's order.
    let by_value = |a: &usize, b: &usize| {
        places[*a]
            .1
            .value
            .unwrap_or(0.0)
            .total_cmp(&places[*b].1.value.unwrap_or(0.0))
    };
    let mut ends = vec![
        (0..places.len()).min_by(by_value)?,
        (0..places.len()).max_by(by_value)?,
    ];
    ends.sort_unstable();
    ends.dedup();
    let text = |value| effect_figure(regression, value);
    let amount = |&at: &usize| {
        let (place, shown) = (&places[at].0, effect(regression, places[at].1, step)?);
        let interval = shown.interval.map_or(String::new(), |(low, high)| {
            format!(" (95% interval {} to {})", text(low), text(high))
        });
        let at = if place.is_empty() { "" } else { " at " };
        Some(format!("{}{interval}{at}{place}", text(shown.value)))
    };
    let amounts = Vec::from_iter(ends.iter().filter_map(amount)).join(", and by ");
    Some(match has_odds(regression) {
        true => format!("{subject} multiplies the odds of a higher {target} by {amounts}"),
        false => format!(
            "{subject} changes the score of {target}, on the {} scale, by {amounts}",
            regression.link.name()
        ),
    })
}

fn sentence(regression: &Regression, column: &ColumnEvidence, target: &str) -> Option<String> {
    let mut all = Effects::of_contrasts(regression, column);
    let is_one_slope = all.is_empty() && column.estimates().count() == 1;
    if all.is_empty() {
        all.extend(Effects::of_slopes(regression, column));
    }
    let clauses = all
        .into_iter()
        .filter_map(|one| clause(regression, one, target));
    let clause = clauses.reduce(|first, second| format!("{first}, and {second}"))?;
    Some(match column.p.filter(|_| !is_one_slope) {
        Some(p) => format!(
            "There is a clear association of {} with {target} ({}): {clause}.",
            column.name,
            p_phrase(p)
        ),
        // A contrast may start with a column's name, which keeps its case.
        None => match clause.split_once(' ') {
            Some(("a", rest)) => format!("A {rest}."),
            Some(("against", rest)) => format!("Against {rest}."),
            _ => format!("{clause}."),
        },
    })
}
