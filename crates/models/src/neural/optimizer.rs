//! One epoch of Adam over the mini-batches, and the test for divergence.

use super::adam::{Adam, update_mean};
use super::head::LossSum;
use super::history::Epoch;
use super::layout::{Layer, Layout};
use super::network::Network;
use super::settings::NetworkSettings;
use super::total::{Iterate, TotalLoss};
use crate::control::Progress;

/// Standardised errors and cross-entropies start near 1, so a mean above this has blown up.
const DIVERGED_LOSS: f64 = 100.0;
/// The running mean weights about the latest fifth of the steps (Shamir and Zhang, 2013).
const RECENCY: f32 = 5.0;
/// The members' scales learn and decay this many times as fast as the weights, which lets them
/// silence a feature before the trunk has learned its noise.
const SCALES_RATE: f32 = 3.0;
/// The pieces learn slowly, so that a feature bends only where a line will not do.
const PIECES_RATE: f32 = 0.4;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Diverged {
    #[error(
        "training diverged in epoch {epoch}: the loss of '{objective}' blew up; \
         lower `learning_rate`, and keep `standardize: true`"
    )]
    Loss { epoch: usize, objective: String },
    #[error(
        "training diverged in epoch {epoch}: the gradient overflowed; \
         lower `learning_rate`, and keep `standardize: true`"
    )]
    Gradient { epoch: usize },
}

/// The state that changes with every mini-batch.
pub(super) struct Optimizer<'a> {
    pub loss: TotalLoss<'a>,
    point: Iterate,
    /// The running mean of the parameters, where that is the model.
    mean: Option<Vec<f32>>,
    gradient: Iterate,
    parameter_steps: Adam,
    log_variance_steps: Adam,
    learning_rate: f32,
    batch_size: usize,
    /// The number of steps in the running mean.
    averaged_steps: f32,
}

impl<'a> Optimizer<'a> {
    pub fn new(loss: TotalLoss<'a>, network: &Network, settings: &NetworkSettings) -> Self {
        let point = Iterate {
            parameters: network.parameters.clone(),
            log_variances: loss
                .active
                .iter()
                .map(|part| part.weighting.start as f32)
                .collect(),
        };
        Self {
            parameter_steps: steps(&network.layout(), settings),
            log_variance_steps: Adam::new(loss.active.len()),
            gradient: point.clone(),
            mean: settings.averaging.then(|| point.parameters.clone()),
            point,
            loss,
            learning_rate: settings.learning_rate as f32,
            batch_size: settings.batch_size,
            averaged_steps: 0.0,
        }
    }

    /// Resumes from an earlier model.
    pub fn return_to(&mut self, parameters: &[f32], log_variances: &[f64]) {
        self.point = Iterate {
            parameters: parameters.to_vec(),
            log_variances: log_variances.iter().map(|&s| s as f32).collect(),
        };
        self.averaged_steps = 0.0;
    }

    /// The parameters that are validated, and kept if they are the best.
    pub fn model(&self) -> &[f32] {
        self.mean.as_ref().unwrap_or(&self.point.parameters)
    }

    /// It is cut short at the deadline.
    pub fn epoch(
        &mut self,
        order: &[usize],
        validation_rows: &[usize],
        progress: &Progress,
    ) -> Epoch {
        let Self {
            loss,
            point,
            gradient,
            ..
        } = self;
        let (mut training, mut total) = (vec![LossSum::default(); loss.active.len()], 0.0);
        for batch in even_batches(order, self.batch_size) {
            crate::control::cancel::checkpoint();
            let estimate = loss.evaluate(point, batch, &mut training, gradient);
            total += estimate * batch.len() as f64 / order.len() as f64;
            self.parameter_steps.step(
                &mut point.parameters,
                &gradient.parameters,
                self.learning_rate,
            );
            let rate = log_variance_rate(self.log_variance_steps.steps());
            self.log_variance_steps
                .step(&mut point.log_variances, &gradient.log_variances, rate);
            for (s, part) in point.log_variances.iter_mut().zip(&loss.active) {
                *s = part.weighting.bound(f64::from(*s)) as f32;
            }
            if let Some(mean) = &mut self.mean {
                let share = RECENCY / (self.averaged_steps + RECENCY);
                self.averaged_steps += 1.0;
                update_mean(mean, &point.parameters, share);
            }
            if progress.is_past_deadline() {
                break;
            }
        }
        let model = self.mean.as_ref().unwrap_or(&point.parameters);
        Epoch {
            total,
            training,
            validation: loss.measure(model, validation_rows),
            log_variances: point.log_variances.iter().map(|&s| s.into()).collect(),
        }
    }

    pub fn check(&self, measured: &Epoch, epoch: usize) -> Result<(), Diverged> {
        if self.parameter_steps.overflowed() {
            return Err(Diverged::Gradient { epoch });
        }
        for (index, part) in self.loss.active.iter().enumerate() {
            let training = measured.training[index];
            let is_healthy = training.loss <= DIVERGED_LOSS * training.mass
                && measured.validation[index].loss.is_finite();
            if !is_healthy {
                let objective = part.objective.name.clone();
                return Err(Diverged::Loss { epoch, objective });
            }
        }
        Ok(())
    }
}

/// Adam for each part of a network.
fn steps(layout: &Layout, settings: &NetworkSettings) -> Adam {
    let mut adam = Adam::new(layout.parameters);
    let most = (settings.learning_rate as f32 * SCALES_RATE).recip();
    let decay = most.min(settings.weight_decay as f32);
    let embeddings = layout.embeddings.iter().map(Layer::all);
    for weights in embeddings.chain(layout.trunk.iter().map(Layer::weights)) {
        adam.decays[weights].fill(decay);
    }
    for layer in &layout.embeddings {
        adam.rate_factors[layer.all()][layer.outputs..].fill(PIECES_RATE);
    }
    if !layout.trunk.is_empty() {
        adam.rate_factors[layout.scales.clone()].fill(SCALES_RATE);
        adam.decays[layout.scales.clone()].fill(SCALES_RATE * decay);
    }
    adam
}

/// Adam's rate for log sigma^2. It starts high, to keep up while the losses fall by orders of
/// magnitude, and ends where it jitters sigma by only a percent or two.
fn log_variance_rate(steps: f32) -> f32 {
    (0.1 / (1.0 + steps / 25.0).sqrt()).max(0.01)
}

/// Batches of `size` rows. A remainder of under half that shares the rows of the batch before
/// it, since a step on a row or two, just before validation, would be mostly noise.
fn even_batches(rows: &[usize], size: usize) -> impl Iterator<Item = &[usize]> {
    let remainder = rows.len() % size;
    let shared = if rows.len() > size && remainder > 0 && remainder < size / 2 {
        size + remainder
    } else {
        0
    };
    let (whole, tail) = rows.split_at(rows.len() - shared);
    whole
        .chunks(size)
        .chain(tail.chunks(shared.div_ceil(2).max(1)))
}
