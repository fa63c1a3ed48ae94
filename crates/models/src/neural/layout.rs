//! Where each part of a network lies among its parameters.

use std::ops::Range;

use super::encoding::PiecewiseLinear;

/// How many of the trunk's inputs a feature with pieces makes. Saved networks depend on it.
pub const EMBEDDED: usize = 3;

/// Weights, inputs by outputs and row-major.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layer {
    start: usize,
    /// In the trunk and the heads the last input is always 1, so its weights are the biases.
    pub inputs: usize,
    pub outputs: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// For each feature, from its value and its pieces to some of the trunk's inputs.
    pub embeddings: Vec<Layer>,
    /// How many inputs that makes.
    pub embedded: usize,
    /// Members by those inputs.
    pub scales: Range<usize>,
    pub trunk: Vec<Layer>,
    /// One for each member.
    pub heads: Vec<Layer>,
    pub parameters: usize,
}

impl Layer {
    pub fn all(&self) -> Range<usize> {
        self.start..self.start + self.inputs * self.outputs
    }

    pub fn weights(&self) -> Range<usize> {
        self.start..self.biases().start
    }

    pub fn biases(&self) -> Range<usize> {
        self.all().end - self.outputs..self.all().end
    }
}

impl Layout {
    pub fn new(encoding: &PiecewiseLinear, widths: &[usize], members: usize) -> Self {
        let mut parameters = 0usize;
        let mut take = |inputs: usize, outputs| {
            let start = parameters;
            parameters = start.saturating_add(inputs.saturating_mul(outputs));
            Layer {
                start,
                inputs,
                outputs,
            }
        };
        let embeddings = Vec::from_iter(encoding.features.iter().map(|bins| match bins.pieces() {
            0 => take(1, 1),
            pieces => take(pieces + 1, EMBEDDED),
        }));
        let embedded = embeddings.iter().map(|layer| layer.outputs).sum();
        let scales = take(members, embedded).all();
        let (hidden, mut below) = (&widths[..widths.len() - 1], embedded);
        let trunk = Vec::from_iter(
            hidden
                .iter()
                .map(|&units| take(std::mem::replace(&mut below, units) + 1, units)),
        );
        let heads = Vec::from_iter((0..members).map(|_| take(below + 1, widths[hidden.len()])));
        Self {
            embeddings,
            embedded,
            scales,
            trunk,
            heads,
            parameters,
        }
    }
}
