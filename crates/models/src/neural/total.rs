//! The total loss of a network over its objectives, and its gradient on a mini-batch.

use std::ops::Range;

use super::backprop::Backprop;
use super::encoding::BoundedRows;
use super::head::{LossSum, Objective};
use super::network::Network;
use super::settings::NetworkSettings;
use super::targets::BatchTargets;
use super::weighting::LossWeight;
use crate::math::Lanes;
use crate::math::strip::Strip;

/// An objective that takes part in training.
pub(super) struct ActiveObjective<'a> {
    /// Its position among all the network's objectives.
    pub position: usize,
    pub objective: &'a Objective<'a>,
    pub weighting: LossWeight,
    targets: BatchTargets<'a>,
    outputs: Range<usize>,
    /// The mean weight of a training row in this objective's loss.
    density: f64,
}

/// The weights and biases, and s = log sigma^2 for each active objective; or a gradient of those.
#[derive(Clone)]
pub(super) struct Iterate {
    pub parameters: Vec<f32>,
    pub log_variances: Vec<f32>,
}

pub(super) struct TotalLoss<'a> {
    pub active: Vec<ActiveObjective<'a>>,
    /// The parameters' gradient is measured in this, the largest factor on a loss at the start.
    /// Adam's steps are the same in any unit, and in this one no square overflows.
    pub unit: f64,
    values: &'a BoundedRows,
    backprop: Backprop,
    /// The outputs of the objectives that have nothing to learn from the training rows.
    idle: Vec<Range<usize>>,
}

impl<'a> TotalLoss<'a> {
    pub fn new(
        network: &Network,
        values: &'a BoundedRows,
        objectives: &'a [Objective<'a>],
        training: &[usize],
        settings: &NetworkSettings,
    ) -> Self {
        let (mut active, mut idle, mut width) = (Vec::new(), Vec::new(), 0);
        for (position, objective) in objectives.iter().enumerate() {
            let outputs = width..width + objective.head.outputs();
            width = outputs.end;
            let strip = |z: f64| Lanes([z as f32; Strip::ROWS]);
            let prior = Vec::from_iter(objective.prior().into_iter().map(strip));
            let (mut first, mut targets) = (LossSum::default(), BatchTargets::new(objective));
            for rows in training.chunks(Strip::ROWS) {
                targets.load(rows);
                first.add(targets.score(&mut prior.clone(), 0.0));
            }
            match first.mean().filter(|_| objective.varies()) {
                Some(first_loss) => active.push(ActiveObjective {
                    position,
                    objective,
                    weighting: LossWeight::new(objective, settings, first_loss),
                    targets,
                    outputs,
                    density: first.mass / training.len() as f64,
                }),
                None => idle.push(outputs),
            }
        }
        let factors = active
            .iter()
            .map(|part| part.weighting.factor(part.weighting.start));
        Self {
            unit: factors.fold(f64::MIN_POSITIVE, f64::max),
            active,
            values,
            backprop: Backprop::new(
                &network.encoding,
                network.layout(),
                settings.batch_size.min(values.rows),
            ),
            idle,
        }
    }

    /// Adds each objective's loss on a batch, as the mean over the members, to `sums`. Returns the
    /// batch's estimate of the total, and writes its gradient.
    pub fn evaluate(
        &mut self,
        at: &Iterate,
        batch: &[usize],
        sums: &mut [LossSum],
        gradient: &mut Iterate,
    ) -> f64 {
        self.backprop.forward(&at.parameters, self.values, batch);
        let (members, mut total) = (self.backprop.members(), 0.0);
        for (index, part) in self.active.iter_mut().enumerate() {
            // Dividing by the expected weight, not the batch's own, leaves sparse targets unbiased.
            let expected = part.density * (batch.len() * members) as f64;
            let s = f64::from(at.log_variances[index]);
            let factor = (part.weighting.factor(s) / self.unit / expected) as f32;
            let mut sum = LossSum::default();
            for (block, rows) in batch.chunks(Strip::ROWS).enumerate() {
                part.targets.load(rows);
                for member in 0..members {
                    let outputs = &mut self.backprop.outputs(member, block)[part.outputs.clone()];
                    sum.add(part.targets.score(outputs, factor));
                }
            }
            sums[index].add(sum);
            let (loss, share) = (sum.loss / expected, sum.mass / expected);
            total += part.weighting.value(s, loss, share);
            gradient.log_variances[index] = part.weighting.slope(s, loss, share) as f32;
        }
        for idle in &self.idle {
            for block in 0..batch.len().div_ceil(Strip::ROWS) {
                (0..members).for_each(|member| {
                    self.backprop.outputs(member, block)[idle.clone()].fill(Strip::ZERO)
                });
            }
        }
        self.backprop
            .backward(&at.parameters, &mut gradient.parameters);
        total
    }

    /// Each objective's loss on `rows`, for the outputs that the network would predict.
    pub fn measure(&mut self, parameters: &[f32], rows: &[usize]) -> Vec<LossSum> {
        let mut sums = vec![LossSum::default(); self.active.len()];
        for rows in rows.chunks(Strip::ROWS) {
            self.backprop.forward(parameters, self.values, rows);
            let outputs = self.backprop.mean_outputs(0);
            for (part, sum) in self.active.iter_mut().zip(&mut sums) {
                part.targets.load(rows);
                sum.add(part.targets.score(&mut outputs[part.outputs.clone()], 0.0));
            }
        }
        sums
    }
}
