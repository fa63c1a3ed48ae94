//! The total loss of a network over its objectives, and its gradient on a mini-batch.

use std::ops::Range;

use super::backprop::Passes;
use super::code::Values;
use super::head::{Objective, Tally};
use super::network::Network;
use super::settings::NetworkSettings;
use super::truth::Truth;
use super::weighting::Term;
use crate::math::strip::Strip;

/// An objective that takes part in training.
pub(super) struct Part<'a> {
    /// Its position among all the network's objectives.
    pub position: usize,
    pub objective: &'a Objective<'a>,
    pub term: Term,
    truth: Truth<'a>,
    outputs: Range<usize>,
    /// The mean weight of a training row in this objective's loss.
    density: f64,
}

/// The weights and biases, and s = log sigma^2 for each part; or a gradient of those.
#[derive(Clone)]
pub(super) struct Point {
    pub parameters: Vec<f32>,
    pub log_variances: Vec<f32>,
}

pub(super) struct TotalLoss<'a> {
    pub parts: Vec<Part<'a>>,
    /// The parameters' gradient is measured in this, the largest factor on a loss at the start.
    /// Adam's steps are the same in any unit, and in this one no square overflows.
    pub unit: f64,
    values: &'a Values,
    passes: Passes,
    /// The outputs of the objectives that have nothing to learn from the training rows.
    idle: Vec<Range<usize>>,
}

impl<'a> TotalLoss<'a> {
    pub fn new(
        network: &Network,
        values: &'a Values,
        objectives: &'a [Objective<'a>],
        training: &[usize],
        settings: &NetworkSettings,
    ) -> Self {
        let (mut parts, mut idle, mut width) = (Vec::new(), Vec::new(), 0);
        for (position, objective) in objectives.iter().enumerate() {
            let outputs = width..width + objective.head.outputs();
            width = outputs.end;
            let prior = Vec::from_iter(
                objective
                    .prior()
                    .iter()
                    .map(|&z| Strip([z as f32; Strip::ROWS])),
            );
            let (mut first, mut truth) = (Tally::default(), Truth::new(objective));
            for rows in training.chunks(Strip::ROWS) {
                truth.load(rows);
                first.add(truth.score(&mut prior.clone(), 0.0));
            }
            match first.mean().filter(|_| objective.varies()) {
                Some(first_loss) => parts.push(Part {
                    position,
                    objective,
                    term: Term::new(objective, settings, first_loss),
                    truth,
                    outputs,
                    density: first.mass / training.len() as f64,
                }),
                None => idle.push(outputs),
            }
        }
        let factors = parts.iter().map(|part| part.term.factor(part.term.start));
        Self {
            unit: factors.fold(f64::MIN_POSITIVE, f64::max),
            parts,
            values,
            passes: Passes::new(
                &network.code,
                network.layout(),
                settings.batch_size.min(values.rows),
            ),
            idle,
        }
    }

    /// Adds each part's loss on a batch, as the mean over the members, to `tallies`. Returns the
    /// batch's estimate of the total, and writes the gradient of that.
    pub fn evaluate(
        &mut self,
        at: &Point,
        batch: &[usize],
        tallies: &mut [Tally],
        gradient: &mut Point,
    ) -> f64 {
        self.passes.forward(&at.parameters, self.values, batch);
        let (members, mut total) = (self.passes.members(), 0.0);
        for (index, part) in self.parts.iter_mut().enumerate() {
            // Dividing by the expected weight, not the batch's own, leaves sparse targets unbiased.
            let expected = part.density * (batch.len() * members) as f64;
            let s = f64::from(at.log_variances[index]);
            let factor = (part.term.factor(s) / self.unit / expected) as f32;
            let mut tally = Tally::default();
            for (block, rows) in batch.chunks(Strip::ROWS).enumerate() {
                part.truth.load(rows);
                for member in 0..members {
                    let outputs = &mut self.passes.outputs(member, block)[part.outputs.clone()];
                    tally.add(part.truth.score(outputs, factor));
                }
            }
            tallies[index].add(tally);
            let (loss, share) = (tally.loss / expected, tally.mass / expected);
            total += part.term.value(s, loss, share);
            gradient.log_variances[index] = part.term.slope(s, loss, share) as f32;
        }
        for idle in &self.idle {
            for block in 0..batch.len().div_ceil(Strip::ROWS) {
                (0..members).for_each(|member| {
                    self.passes.outputs(member, block)[idle.clone()].fill(Strip::ZERO)
                });
            }
        }
        self.passes
            .backward(&at.parameters, &mut gradient.parameters);
        total
    }

    /// Each part's loss on `rows`, of the outputs that the network would predict.
    pub fn measure(&mut self, parameters: &[f32], rows: &[usize]) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); self.parts.len()];
        for rows in rows.chunks(Strip::ROWS) {
            self.passes.forward(parameters, self.values, rows);
            let outputs = self.passes.mean_outputs(0);
            for (part, tally) in self.parts.iter_mut().zip(&mut tallies) {
                part.truth.load(rows);
                tally.add(part.truth.score(&mut outputs[part.outputs.clone()], 0.0));
            }
        }
        tallies
    }
}
