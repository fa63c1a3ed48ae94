//! The total loss of a network over its objectives, and its gradient on a mini-batch.

use std::ops::Range;

use ndarray::ArrayView2;

use super::backprop::Passes;
use super::head::{Objective, Tally};
use super::network::Network;
use super::settings::NetworkSettings;
use super::weighting::Term;

/// An objective that takes part in training.
pub(super) struct Part<'a> {
    /// Its position among all the network's objectives.
    pub position: usize,
    pub objective: &'a Objective<'a>,
    pub term: Term,
    outputs: Range<usize>,
    /// The mean weight of a training row in this objective's loss.
    density: f64,
}

/// The weights and biases, and s = log sigma^2 for each part; or a gradient of those.
#[derive(Clone)]
pub(super) struct Point {
    pub parameters: Vec<f64>,
    pub log_variances: Vec<f64>,
}

pub(super) struct TotalLoss<'a> {
    pub parts: Vec<Part<'a>>,
    x: ArrayView2<'a, f64>,
    passes: Passes,
    /// The outputs of the objectives that have nothing to learn from the training rows.
    idle: Vec<Range<usize>>,
    width: usize,
}

impl<'a> TotalLoss<'a> {
    /// `network` is untrained, so it gives each objective's prior.
    pub fn new(
        network: &Network,
        x: ArrayView2<'a, f64>,
        objectives: &'a [Objective<'a>],
        training: &[usize],
        settings: &NetworkSettings,
    ) -> Self {
        let (mut parts, mut idle, mut width) = (Vec::new(), Vec::new(), 0);
        for (position, objective) in objectives.iter().enumerate() {
            let outputs = width..width + objective.head.outputs();
            width = outputs.end;
            let prior = objective.prior();
            let (mut first, mut scratch) = (Tally::default(), prior.clone());
            for &row in training {
                scratch.copy_from_slice(&prior);
                first.add(objective.score(row, &mut scratch, 0.0));
            }
            match first.mean().filter(|_| objective.varies()) {
                Some(first_loss) => parts.push(Part {
                    position,
                    objective,
                    term: Term::new(objective, settings, first_loss),
                    outputs,
                    density: first.mass / training.len() as f64,
                }),
                None => idle.push(outputs),
            }
        }
        Self {
            parts,
            x,
            passes: Passes::new(network, settings.batch_size.min(x.nrows())),
            idle,
            width,
        }
    }

    /// Adds each part's loss on a batch to `tallies`, and returns the batch's estimate of the
    /// total. With `gradient`, also finds the gradient of that estimate.
    pub fn evaluate(
        &mut self,
        at: &Point,
        batch: &[usize],
        tallies: &mut [Tally],
        mut gradient: Option<&mut Point>,
    ) -> f64 {
        let outputs = self.passes.forward(&at.parameters, self.x, batch);
        let mut total = 0.0;
        for (index, part) in self.parts.iter().enumerate() {
            // Dividing by the expected weight, not the batch's own, leaves sparse targets unbiased.
            let expected = part.density * batch.len() as f64;
            let s = at.log_variances[index];
            let factor = part.term.factor(s) / expected;
            let mut tally = Tally::default();
            for (&row, outputs) in batch.iter().zip(outputs.chunks_exact_mut(self.width)) {
                tally.add(
                    part.objective
                        .score(row, &mut outputs[part.outputs.clone()], factor),
                );
            }
            tallies[index].add(tally);
            let (loss, share) = (tally.loss / expected, tally.mass / expected);
            total += part.term.value(s, loss, share);
            if let Some(gradient) = &mut gradient {
                gradient.log_variances[index] = part.term.slope(s, loss, share);
            }
        }
        if let Some(gradient) = gradient {
            for idle in &self.idle {
                for outputs in outputs.chunks_exact_mut(self.width) {
                    outputs[idle.clone()].fill(0.0);
                }
            }
            self.passes
                .backward(&at.parameters, &mut gradient.parameters);
        }
        total
    }
}
