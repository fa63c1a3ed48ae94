//! The sweeps of the Gibbs sampler, and their running mean.

use rayon::prelude::*;

use super::draw::{Sampler, Sweep};
use super::field::{Field, ids_as_numbers};
use super::latents::Latents;
use super::predictor::{FactorModel, FactorReadout};
use super::rows::{Index, Layout, Rows};
use crate::contract::{Fit, FitError, Training};
use crate::control::cancel::checkpoint;
use crate::data::TargetKind;
use crate::math::{Purpose, Random};
use crate::neural::TargetScale;
use crate::ordinal::distribution::median;

pub const SWEEPS: usize = 100;

/// What the scores are fitted to.
enum Response {
    Ranks(Latents),
    /// The standardised target, less this intercept.
    Real(TargetScale, f64),
}

pub fn fit(training: &Training, layout: Layout) -> Result<Fit, FitError> {
    let random = &mut training.seed.stream(Purpose::Factors);
    let weights = effective_weights(training);
    let mass: f64 = weights.iter().sum();
    let mut rows = Rows::new(layout, &weights);
    let mut response = Response::new(training, &weights, &mut rows);
    let fields = Field::all(training);
    let warning = ids_as_numbers(training, &fields);
    let shares = prior_shares(&fields);
    let sampler = |(field, share): (Field, _)| {
        let index = Index::new(&field, training, &weights);
        Sampler::new(field, index, layout, share)
    };
    let mut samplers: Vec<_> = fields.into_par_iter().zip(shares).map(sampler).collect();
    drop(weights);
    let (mut precision, mut noise, mut offsets) = (1.0, 0.0, Vec::new());
    let mut sweeps = 0;
    while sweeps == 0 || (sweeps < SWEEPS && !training.progress.is_past_deadline()) {
        sweeps += 1;
        // Sweeps weigh in proportion to their number, so a fit that is cut short needs no burn-in.
        let weight = 2.0 / (sweeps as f64 + 1.0);
        let squares = response.draw(&mut rows, precision, random);
        // With ranks the scale is free, and letting it move speeds up a sharp fit.
        let variance = (response.prior_rows() + squares) / (response.prior_rows() + mass);
        precision = variance.recip() as f32;
        for sampler in &mut samplers {
            checkpoint();
            let weight = weight as f32;
            sampler.step(&mut rows, Sweep { precision, weight }, random);
        }
        noise += weight * (variance - noise);
        offsets.resize(response.offsets().len(), 0.0);
        for (mean, offset) in offsets.iter_mut().zip(response.offsets()) {
            *mean += weight * (offset - *mean);
        }
        training.progress.set_done(sweeps as f64 / SWEEPS as f64);
    }
    let readout = match response {
        Response::Ranks(_) => FactorReadout::Ranks {
            ranks: training.ranks(0),
            thresholds: offsets,
            noise,
        },
        Response::Real(scale, _) => FactorReadout::Real(TargetScale {
            mean: scale.restore(offsets[0]),
            ..scale
        }),
    };
    let model = FactorModel {
        embeddings: samplers.into_iter().map(Sampler::finish).collect(),
        readout,
    };
    if !model.is_finite() {
        return Err(FitError::Overflow);
    }
    let mut fit = Fit::direct(model);
    fit.report.iterations = sweeps;
    fit.notes.warnings.extend(warning);
    Ok(fit)
}

/// The weights over their weighted median. Over their mean, the rows that matter would each count
/// as several if most rows hardly count.
fn effective_weights(training: &Training) -> Vec<f64> {
    let weights = training.relative_weights(training.rows);
    let mut sorted = weights.clone();
    sorted.sort_unstable_by(f64::total_cmp);
    let middle = sorted[median(sorted.iter().copied())];
    weights.into_iter().map(|weight| weight / middle).collect()
}

/// Each field's share of the products' variance, and of the biases'. Beside users and items the
/// other columns start small, or a few dozen useless ones would drown them.
fn prior_shares(fields: &[Field]) -> Vec<[f32; 2]> {
    const OTHER_COLUMNS: f32 = 0.1;
    let all = fields.len() as f32;
    let ids = fields.iter().filter_map(Field::many_labels).count() as f32;
    let share = |field: &Field| match field.many_labels() {
        _ if ids < 2.0 => [all.recip(); 2],
        Some(_) => [ids.recip(); 2],
        None => [OTHER_COLUMNS / (all - ids), all.recip()],
    };
    fields.iter().map(share).collect()
}

impl Response {
    fn new(training: &Training, weights: &[f64], rows: &mut Rows) -> Self {
        if training.data.targets[0].kind != TargetKind::Real {
            let ranked = training.ranked_rows(false);
            return Self::Ranks(Latents::new(&ranked.of_row, weights, &ranked.masses));
        }
        let (values, layout) = (Vec::from_iter(training.values(0)), rows.layout);
        let scale = TargetScale::of(&values);
        for (row, value) in rows.numbers().zip(values).filter(|_| scale.deviation > 0.0) {
            row[layout.residual()] = scale.standardise(value) as f32;
        }
        Self::Real(scale, 0.0)
    }

    /// How many rows the prior that the noise has unit variance weighs. Nothing else holds the scale
    /// of ranks, and on few rows the noise would vanish and leave the fit without a penalty.
    fn prior_rows(&self) -> f64 {
        match self {
            Self::Ranks(_) => 100.0,
            Self::Real(..) => 10.0,
        }
    }

    /// The thresholds, or the intercept.
    fn offsets(&self) -> &[f64] {
        match self {
            Self::Ranks(latents) => latents.thresholds(),
            Self::Real(_, intercept) => std::slice::from_ref(intercept),
        }
    }

    /// Renews the residuals and the offsets, and gives the weighted sum of the residuals' squares.
    fn draw(&mut self, rows: &mut Rows, precision: f32, random: &mut Random) -> f64 {
        let intercept = match self {
            Self::Ranks(latents) => return latents.draw(rows, precision, random),
            Self::Real(_, intercept) => intercept,
        };
        let (layout, mut sums) = (rows.layout, [0.0; 3]);
        for row in rows.numbers() {
            let [root, residual] = [layout.precision(), layout.residual()].map(|at| row[at]);
            let (weight, residual) = (f64::from(root).powi(2), f64::from(residual));
            sums[0] += weight;
            sums[1] += weight * residual;
            sums[2] += weight * residual * residual;
        }
        let mean = sums[1] / sums[0];
        (rows.numbers()).for_each(|row| row[layout.residual()] -= mean as f32);
        *intercept += mean;
        sums[2] - mean * sums[1]
    }
}
