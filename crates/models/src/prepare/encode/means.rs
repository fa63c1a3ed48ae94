//! Each label's shrunk target mean, and its count.

use super::cross_fit::{ALL_ROWS, CrossFit};
use super::targets::EncodingTarget;
use super::term_matrix::TermMatrix;
use crate::math::Lanes;

/// The prior weighs as much as this many rows.
const PRIOR_ROWS: std::ops::RangeInclusive<f32> = 0.5..=500.0;

/// The variance within labels over that between them, by the method of moments. It is the
/// penalty under which ridge gives each label its posterior mean.
pub fn prior_rows(labels: &TermMatrix, target: &EncodingTarget, cross_fit: &CrossFit) -> f32 {
    let (weights, gradients) = target.centred(&cross_fit.fold_weights);
    let squares: Vec<_> = gradients
        .iter()
        .zip(&weights)
        .map(|(&gradient, &weight)| (gradient * gradient).over(weight))
        .collect();
    let whole = |amounts: &[Lanes]| {
        let sums = labels.sums(amounts);
        Vec::from_iter(sums.iter().map(|sum| f64::from(sum.0[ALL_ROWS])))
    };
    let (sizes, sums) = (whole(&weights), whole(&gradients));
    let present = || sizes.iter().zip(&sums).filter(|(size, _)| **size > 0.0);
    let (rows, count) = (sizes.iter().sum::<f64>(), present().count() as f64);
    let explained: f64 = present().map(|(size, sum)| sum * sum / size).sum();
    let within = (whole(&squares).iter().sum::<f64>() - explained) / (rows - count).max(1.0);
    let between = (explained - count * within) / rows;
    match between > 0.0 {
        true => ((within / between) as f32).clamp(*PRIOR_ROWS.start(), *PRIOR_ROWS.end()),
        false => *PRIOR_ROWS.end(),
    }
}

/// Each label's mean less the mean of all rows, shrunk towards 0.
pub fn shrunk_means(
    labels: &TermMatrix,
    target: &EncodingTarget,
    cross_fit: &CrossFit,
) -> Vec<Lanes> {
    let prior = Lanes::splat(prior_rows(labels, target, cross_fit));
    let (weights, gradients) = target.centred(&cross_fit.fold_weights);
    let both = labels
        .sums(&gradients)
        .into_iter()
        .zip(labels.sums(&weights));
    both.map(|(sum, size)| sum.over(size + prior)).collect()
}

/// The logarithm of each label's rows, scaled up to all rows. It too is taken out of fold: a new
/// row does not count itself, and a new group does not count its own rows.
pub fn log_counts(labels: &TermMatrix, cross_fit: &CrossFit) -> Vec<Lanes> {
    let totals = Lanes::total(cross_fit.fold_weights.iter().copied());
    let scale = Lanes::splat(totals.0[ALL_ROWS]).over(totals);
    let counts = labels.sums(&cross_fit.fold_weights).into_iter();
    counts
        .map(|count| Lanes((count * scale).0.map(f32::ln_1p)))
        .collect()
}
