//! Claims that a score lies in a band on each data set: `near`, `at_most` and `at_least`.

use std::f64::consts::SQRT_2;

use rankbench_study::spec::{ClaimBound, ScoreSource, Side};
use rankbench_tables::fault::counted;

use super::evidence::{Breakdown, ClaimVerdict, Evidence, NO_FIGURES};
use super::sides::{by_resample, by_split};
use crate::scores::{Measure, Scores};
use crate::stats;
use crate::stats::{ALPHA, Estimate, PairedT};
use crate::text::{exact, listed, short};

struct BoundCheck<'a> {
    name: &'a str,
    /// The score, minus the target if there is one.
    value: f64,
    /// How far `value` is outside the band; negative inside.
    excess: f64,
    /// Its margin of error over the splits.
    noise: f64,
    shown: Estimate,
}

pub fn judge(
    scores: &Scores,
    measure: &Measure,
    method: &Side,
    datasets: &[usize],
    band: &ClaimBound,
    every_split: bool,
) -> Evidence {
    let (mut checks, mut left_out) = (Vec::new(), Vec::new());
    let level = ALPHA / datasets.len() as f64;
    for &d in datasets {
        let name = scores.datasets[d].name.as_str();
        let check = match every_split {
            true => every_value(measure, method, d)
                .and_then(|values| check_extreme(name, &values, band)),
            false => check_mean(name, measure, method, d, band, level),
        };
        match check {
            Some(check) => checks.push(check),
            None => left_out.push(name),
        }
    }
    // Sampling errors differ, so the furthest beyond its own need not be the furthest off.
    let distance = |check: &BoundCheck| match band {
        ClaimBound::Near { .. } => check.value.abs(),
        _ => check.excess,
    };
    let Some(worst) = checks
        .iter()
        .max_by(|a, b| distance(a).total_cmp(&distance(b)))
    else {
        return Evidence::inconclusive(NO_FIGURES).without(&left_out, true);
    };
    let inside = checks.iter().filter(|check| check.excess <= 0.0).count();
    let verdict = ClaimVerdict::from(
        inside == checks.len(),
        checks.iter().any(|check| check.excess > check.noise),
    );

    let mut what = format!("{} of {}", measure.title, method.label);
    let mut shown = Breakdown {
        rows: checks
            .iter()
            .map(|check| (check.name.to_owned(), check.shown))
            .collect(),
        ..Breakdown::default()
    };
    let wanted = match band {
        ClaimBound::AtMost(bound) | ClaimBound::AtLeast(bound) => {
            shown.reference = Some(*bound);
            let is_upper = matches!(band, ClaimBound::AtMost(_));
            let side = if is_upper { "most" } else { "least" };
            format!("at {side} {}", exact(*bound))
        }
        ClaimBound::Near { target, margin } => {
            what += &format!(" less {}", target.label);
            (shown.reference, shown.band) = (Some(0.0), margin.map(|margin| (-margin, margin)));
            margin.map_or("within sampling error of 0".to_owned(), |margin| {
                format!("within ±{}", exact(margin))
            })
        }
    };
    shown.is_logarithmic = measure.name == "gap" && shown.reference > Some(0.0);
    let (unit, caption) = match every_split {
        true => (
            "counting every fit",
            "The worst fit on each data set, with the range of all fits. The line is the claimed bound.",
        ),
        false => (
            "by their means",
            "The mean on each data set, with how far another draw of the splits might move it. The line is the claimed figure.",
        ),
    };
    let doubt = if worst.excess <= 0.0 && inside < checks.len() {
        let outside = checks.iter().filter(|check| check.excess > 0.0);
        let names = listed(outside.map(|check| check.name));
        format!(", which is within its sampling error, unlike {names}")
    } else if verdict == ClaimVerdict::Inconclusive {
        ", which misses by less than its sampling error".to_owned()
    } else {
        String::new()
    };
    let text = format!(
        "{what}: {wanted} on {inside} of {}, {unit}. The worst is {} on {}{doubt}.",
        counted(checks.len(), "data set"),
        short(worst.value),
        worst.name
    );
    Evidence {
        verdict,
        datasets: checks.len(),
        estimate: Some(Estimate::point(worst.value)),
        breakdown: Some(Breakdown {
            quantity: what,
            caption: caption.to_owned(),
            ..shown
        }),
        ..Evidence::inconclusive(text)
    }
    .without(&left_out, true)
}

/// Of each method that the side names, not of their mean.
fn every_value(measure: &Measure, side: &Side, dataset: usize) -> Option<Vec<f64>> {
    match &side.figures {
        ScoreSource::Methods(methods) => methods
            .iter()
            .flat_map(|&m| measure.values[dataset][m].clone())
            .collect(),
        ScoreSource::Given(_) => by_split(measure, side, dataset),
    }
}

/// `value - limit`, which is zero where they differ by rounding alone.
fn above(value: f64, limit: f64) -> f64 {
    stats::differences(&[(value, limit)])[0]
}

fn check_extreme<'a>(name: &'a str, values: &[f64], band: &ClaimBound) -> Option<BoundCheck<'a>> {
    let (low, high) = (
        values.iter().copied().reduce(f64::min)?,
        values.iter().copied().reduce(f64::max)?,
    );
    let (value, excess) = match *band {
        ClaimBound::AtMost(bound) => (high, above(high, bound)),
        ClaimBound::AtLeast(bound) => (low, above(bound, low)),
        ClaimBound::Near { .. } => return None,
    };
    Some(BoundCheck {
        name,
        value,
        excess,
        noise: 0.0,
        shown: Estimate {
            value,
            interval: Some((low, high)),
        },
    })
}

fn check_mean<'a>(
    name: &'a str,
    measure: &Measure,
    method: &Side,
    dataset: usize,
    band: &ClaimBound,
    level: f64,
) -> Option<BoundCheck<'a>> {
    let values = by_split(measure, method, dataset)?;
    let mean = stats::mean(&values)?;
    // The claim is about these very data, so the choice of test rows is the only source of chance.
    let mut noise = match by_resample(measure, method, dataset) {
        Some(mut resampled) => {
            resampled.retain(|value| value.is_finite());
            PairedT::bootstrap(mean, &resampled, measure.resamples[&dataset].units)
                .map(|test| test.margin_of_error(level))
        }
        None => stats::standard_error(&values)
            .map(|error| error * stats::t_quantile(level, values.len() - 1)),
    };
    let mut value = mean;
    let excess = match band {
        ClaimBound::AtMost(bound) => above(mean, *bound),
        ClaimBound::AtLeast(bound) => above(*bound, mean),
        ClaimBound::Near { target, margin } => {
            value = above(mean, stats::mean(&by_split(measure, target, dataset)?)?);
            if margin.is_none() {
                // The other figure has its own sampling error, taken to be as large.
                noise = noise.map(|noise| noise * SQRT_2);
            }
            above(value.abs(), margin.or(noise).unwrap_or(0.0))
        }
    };
    let slack = match (band, noise) {
        (ClaimBound::Near { margin: None, .. }, Some(_)) => 0.0,
        // One split says nothing of its sampling error, so no miss is known to exceed it.
        (ClaimBound::Near { margin: None, .. }, None) => f64::INFINITY,
        _ => noise.unwrap_or(0.0),
    };
    Some(BoundCheck {
        name,
        value,
        excess,
        noise: slack,
        shown: Estimate::around(value, noise),
    })
}
