//! What follows from an estimate and its standard error, by Wald's approximation: the normal
//! distribution, or Student's where the error rests on few clusters.

use std::f64::consts::SQRT_2;

use rankbench_models::contract::regression::{Estimate, Regression, Slope, Term};
use rankbench_models::ordinal::Link;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::stats;
use crate::text::{exact, on_scale, short};

/// The normal quantile of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;

pub fn z(estimate: Estimate) -> Option<f64> {
    Some(estimate.value? / estimate.error?)
}

pub fn p(estimate: Estimate) -> Option<f64> {
    let size = z(estimate)?.abs();
    Some(match student(estimate) {
        Some(student) => 2.0 * student.sf(size),
        None => statrs::function::erf::erfc(size / SQRT_2),
    })
}

fn student(estimate: Estimate) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, estimate.df?).ok()
}

/// For a change of `step`, with its 95% interval.
pub fn interval(estimate: Estimate, step: f64) -> Option<stats::Estimate> {
    let quantile = student(estimate).map_or(Z, |student| student.inverse_cdf(0.975));
    let margin = estimate.error.map(|error| quantile * error * step);
    Some(stats::Estimate::around(estimate.value? * step, margin))
}

/// With an interval that is symmetric on the logit scale.
pub fn probability(estimate: Estimate) -> Option<stats::Estimate> {
    let value = estimate.value?;
    let logit = Estimate {
        value: Some((value / (1.0 - value)).ln()),
        error: (estimate.error.map(|error| error / (value * (1.0 - value))))
            .filter(|error| error.is_finite()),
        ..estimate
    };
    let back = |logit: f64| 1.0 / (1.0 + (-logit).exp());
    let interval = interval(logit, 1.0)?
        .interval
        .map(|(low, high)| (back(low), back(high)));
    Some(stats::Estimate { value, interval })
}

/// With an interval that is symmetric on the log scale.
pub fn deviation(estimate: Estimate) -> Option<stats::Estimate> {
    let value = estimate.value?;
    let ratio = estimate.error.map(|error| (Z * error / value).exp());
    let interval = ratio.map(|ratio| (value / ratio, value * ratio));
    Some(stats::Estimate { value, interval })
}

pub fn has_odds(regression: &Regression) -> bool {
    regression.link == Link::Logit
}

/// What a reader is shown of a slope: under the logit link its odds ratio, and else itself.
pub fn effect(regression: &Regression, estimate: Estimate, step: f64) -> Option<stats::Estimate> {
    let plain = interval(estimate, step)?;
    Some(match has_odds(regression) {
        true => stats::Estimate {
            value: plain.value.exp(),
            interval: plain.interval.map(|(low, high)| (low.exp(), high.exp())),
        },
        false => plain,
    })
}

/// As journals print an estimate.
pub fn figure(value: f64) -> String {
    on_scale(value, value.abs().max(0.1))
}

/// As they print an [`effect`].
pub fn effect_figure(regression: &Regression, value: f64) -> String {
    match has_odds(regression) {
        true if (0.1..100.0).contains(&value) => format!("{value:.2}"),
        true if (0.01..0.1).contains(&value) => format!("{value:.3}"),
        true => short(value),
        false => figure(value),
    }
}

pub fn p_figure(p: f64) -> String {
    match p {
        ..0.001 => "<0.001".to_owned(),
        0.999.. => ">0.999".to_owned(),
        _ => format!("{p:.3}"),
    }
}

/// "p = 0.085", or "p < 0.001".
pub fn p_phrase(p: f64) -> String {
    let figure = p_figure(p);
    match figure.split_at(1) {
        (sign @ ("<" | ">"), rest) => format!("p {sign} {rest}"),
        _ => format!("p = {figure}"),
    }
}

/// The cells of a table for an estimate: itself, its error, z, p, its [`effect`] and that one's
/// interval.
pub fn cells(regression: &Regression, one: Estimate, step: f64) -> [Option<String>; 6] {
    let (shown, text) = (effect(regression, one, step), |value| {
        effect_figure(regression, value)
    });
    let ends = shown.and_then(|shown| shown.interval);
    [
        one.value.map(|value| figure(value * step)),
        one.error.map(|error| figure(error * step)),
        z(one).map(|z| format!("{z:.2}")),
        p(one).map(p_figure),
        shown.map(|shown| text(shown.value)),
        ends.map(|(low, high)| format!("{} to {}", text(low), text(high))),
    ]
}

/// "age, per 10".
pub fn stepped(term: &Term, slope: &Slope) -> String {
    match term.step == 1.0 {
        true => slope.name.clone(),
        false => format!("{}, per {}", slope.name, step_figure(term)),
    }
}

/// A power of ten, without the last bits that a product of them may have.
pub fn step_figure(term: &Term) -> String {
    exact(format!("{:.0e}", term.step).parse().unwrap_or(term.step))
}

/// Each estimate of a term under its name in a paper: "age, per 10, at low|mid". A spline's basis
/// has none that a paper would print.
pub fn labelled(regression: &Regression, term: &Term) -> Vec<(String, Estimate)> {
    let mut rows = Vec::new();
    for slope in term.slopes.iter().filter(|_| !term.has_spline) {
        for (estimate, (cut, _)) in slope.estimates.iter().zip(&regression.thresholds) {
            let at = if term.is_free {
                format!(", at {cut}")
            } else {
                String::new()
            };
            rows.push((stepped(term, slope) + &at, *estimate));
        }
    }
    rows
}
