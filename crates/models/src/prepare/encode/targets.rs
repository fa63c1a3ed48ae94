//! The encoding targets: numeric versions of the targets, which the encoders regress on.

use std::cmp::Reverse;

use super::cross_fit::CrossFit;
use crate::data::{Dataset, FEW_LABELS, Target, TargetKind};
use crate::math::Lanes;

/// Scores within this many standard errors of no association are shrunk to nothing.
const NOISE_Z_SCORE: f64 = 2.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The rank, the real value, or whether a row is of some class.
    Primary,
    /// How far the rank is from the middle, which no mean shows.
    Spread,
    /// Whether the rank is above a threshold.
    Threshold,
}

#[derive(Clone)]
pub struct EncodingTarget {
    pub name: String,
    pub role: Role,
    /// For each training row, standardised. NaN where the target is missing.
    pub values: Vec<f32>,
}

impl EncodingTarget {
    /// The primary ones first. None is constant.
    pub fn all(data: &Dataset, rows: &[usize]) -> Vec<Self> {
        let mut all: Vec<_> = data
            .targets
            .iter()
            .flat_map(|target| Self::of(target, rows))
            .collect();
        if data.targets.len() > 1 {
            all.retain(|target| target.role == Role::Primary);
        }
        all
    }

    fn of(target: &Target, rows: &[usize]) -> Vec<Self> {
        let values: Vec<f64> = rows.iter().map(|&row| target.values[row]).collect();
        let new = |name: String, role, of: &dyn Fn(f64) -> f64| {
            let mapped = values
                .iter()
                .map(|&value| if value.is_nan() { value } else { of(value) });
            Some(Self {
                name,
                role,
                values: standardised(mapped.collect())?,
            })
        };
        let mut sorted: Vec<f64> = values
            .iter()
            .copied()
            .filter(|value| !value.is_nan())
            .collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let mut runs: Vec<&[f64]> = sorted.chunk_by(|a, b| a == b).collect();
        let name = &target.name;
        if runs.len() <= 2 {
            return Vec::from_iter(new(name.clone(), Role::Primary, &|value| value));
        }
        if target.kind == TargetKind::Class {
            runs.sort_by_key(|run| Reverse(run.len()));
            let of_class = |run: &&[f64]| {
                let label = &target.labels[run[0] as usize];
                new(format!("{name}={label}"), Role::Primary, &|class| {
                    f64::from(class == run[0])
                })
            };
            return runs.iter().take(FEW_LABELS).filter_map(of_class).collect();
        }
        let quantile = |share: f64| sorted[(share * (sorted.len() - 1) as f64).round() as usize];
        // One far value must not decide the weights of its row's terms.
        let (low, high) = match (target.kind, quantile(0.005), quantile(0.995)) {
            (TargetKind::Real, low, high) if low < high => (low, high),
            _ => (quantile(0.0), quantile(1.0)),
        };
        let middle = quantile(0.1)
            .midpoint(quantile(0.9))
            .clamp(runs[1][0], runs[runs.len() - 2][0]);
        let mut all = vec![
            new(name.clone(), Role::Primary, &|value| value.clamp(low, high)),
            new(format!("spread of {name}"), Role::Spread, &|value| {
                (value.clamp(low, high) - middle).abs()
            }),
        ];
        let below_top = runs[runs.len() - 2][0];
        let mut cuts = [0.2, 0.5, 0.8]
            .map(|share| quantile(share).min(below_top))
            .to_vec();
        cuts.dedup();
        for (at, cut) in cuts.into_iter().enumerate() {
            all.push(new(
                format!("share {} of {name}", at + 1),
                Role::Threshold,
                &|value| f64::from(value > cut),
            ));
        }
        all.into_iter().flatten().collect()
    }

    /// Each row's weight in each lane, and its gradient: that weight times its centred value.
    pub fn centred(&self, fold_weights: &[Lanes]) -> (Vec<Lanes>, Vec<Lanes>) {
        let known = |(&weight, &value): (&Lanes, &f32)| match value.is_nan() {
            true => (Lanes::ZERO, Lanes::ZERO),
            false => (weight, Lanes::splat(value)),
        };
        let (weights, mut gradients): (Vec<_>, Vec<_>) =
            fold_weights.iter().zip(&self.values).map(known).unzip();
        let mean = Lanes::dot(&weights, &gradients).over(Lanes::total(weights.iter().copied()));
        (gradients.iter_mut().zip(&weights))
            .for_each(|(gradient, &weight)| *gradient = weight * (*gradient - mean));
        (weights, gradients)
    }

    /// The residual after subtracting out-of-fold scores.
    pub fn residual(&self, scores: &[f32]) -> Self {
        let left = |(value, score): (&f32, &f32)| {
            if score.is_nan() {
                *value
            } else {
                value - score
            }
        };
        Self {
            name: self.name.clone(),
            role: self.role,
            values: self.values.iter().zip(scores).map(left).collect(),
        }
    }

    /// The positive-part James-Stein factor of out-of-fold scores: from 0 for noise up to 1.
    pub fn reliability(&self, scores: &[f32], cross_fit: &CrossFit) -> f32 {
        let z_score = cross_fit.z_score(scores, &self.values).max(NOISE_Z_SCORE);
        (1.0 - (NOISE_Z_SCORE / z_score).powi(2)) as f32
    }
}

/// `None` for a constant.
fn standardised(values: Vec<f64>) -> Option<Vec<f32>> {
    let known = || values.iter().filter(|value| !value.is_nan());
    let largest = known().fold(0.0, |most, value| value.abs().max(most));
    let count = known().count() as f64;
    let mean = known().map(|value| value / largest).sum::<f64>() / count;
    let deviation = (known()
        .map(|value| (value / largest - mean).powi(2))
        .sum::<f64>()
        / count)
        .sqrt();
    let scale = |value: &f64| ((value / largest - mean) / deviation) as f32;
    (deviation > 1e-12).then(|| values.iter().map(scale).collect())
}
