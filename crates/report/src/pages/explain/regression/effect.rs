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

/// Each estimate of a term under its name in a paper: "age, per 10, at low|mid".
pub fn labelled(regression: &Regression, term: &Term) -> Vec<(String, Estimate)> {
    let mut rows = Vec::new();
    for slope in &term.slopes {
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
