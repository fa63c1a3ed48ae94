//! The forward and backward passes over a mini-batch, in buffers that are allocated once.

use super::activations::Activations;
use super::embedding::Embedding;
use super::encoding::{BoundedRows, PiecewiseLinear};
use super::layout::{Layer, Layout};
use crate::math::dense;
use crate::math::simd::vectorized;
use crate::math::strip::{Singles, Strip};

pub(super) struct Backprop {
    layout: Layout,
    embedding: Embedding,
    /// The trunk's inputs, and each hidden layer: all of one member's blocks, then the next one's.
    units: Vec<Activations>,
    /// For each of those, the derivatives of its activations, which the backward pass turns into
    /// the loss's gradients. Lastly the outputs, which the loss overwrites with its gradients.
    gradients: Vec<Activations>,
    /// One block of any layer.
    scratch: Vec<Strip>,
    blocks: usize,
}

impl Backprop {
    pub fn new(encoding: &PiecewiseLinear, layout: Layout, batch_size: usize) -> Self {
        let blocks = batch_size.div_ceil(Strip::ROWS);
        let layers = layout.trunk.iter().chain(&layout.heads[..1]);
        let widths = Vec::from_iter(
            [layout.embedded]
                .into_iter()
                .chain(layers.map(|layer| layer.outputs)),
        );
        let gradients = Vec::from_iter(
            widths
                .iter()
                .map(|&units| Activations::new(units, blocks * layout.heads.len())),
        );
        Self {
            embedding: Embedding::new(encoding, &layout, blocks),
            units: gradients[..gradients.len() - 1].to_vec(),
            gradients,
            scratch: vec![Strip::ZERO; widths.into_iter().fold(0, usize::max)],
            blocks: 0,
            layout,
        }
    }

    pub fn members(&self) -> usize {
        self.layout.heads.len()
    }

    pub fn forward(&mut self, parameters: &[f32], values: &BoundedRows, rows: &[usize]) {
        self.blocks = rows.len().div_ceil(Strip::ROWS);
        let (layout, last) = (&self.layout, self.layout.trunk.len());
        self.embedding
            .forward(layout, parameters, values, rows, &mut self.units[0]);
        for at in 0..self.blocks * self.members() {
            for depth in 0..=last {
                let sums = self.gradients[depth + 1].block_mut(at);
                let layer = layer(layout, depth, at / self.blocks);
                dense::forward(
                    sums,
                    &parameters[layer.all()],
                    self.units[depth].block_and_ones(at),
                );
                if depth < last {
                    activate(self.units[depth + 1].block_mut(at), sums);
                }
            }
        }
    }

    /// One member's outputs in one block of the rows.
    pub fn outputs(&mut self, member: usize, block: usize) -> &mut [Strip] {
        self.gradients[self.units.len()].block_mut(member * self.blocks + block)
    }

    pub fn mean_outputs(&mut self, block: usize) -> &mut [Strip] {
        let (members, outputs) = (self.members(), &self.gradients[self.units.len()]);
        let means = &mut self.scratch[..self.layout.heads[0].outputs];
        vectorized!(isa => for (at, mean) in means.iter_mut().enumerate() {
            let mut sum = isa.all(0.0);
            for member in 0..members {
                sum = sum + isa.read(outputs.block(member * self.blocks + block)[at]);
            }
            *mean = (sum / members as f32).strip();
        });
        means
    }

    /// The gradient of the parameters, once the outputs of `forward` hold their own gradient.
    pub fn backward(&mut self, parameters: &[f32], gradient: &mut [f32]) {
        let (layout, blocks, all) = (&self.layout, self.blocks, self.blocks * self.members());
        for depth in (0..self.units.len()).rev() {
            let (below, above) = self.gradients.split_at_mut(depth + 1);
            let (below, above) = (&mut below[depth], &above[0]);
            let sharing = if depth < layout.trunk.len() {
                all
            } else {
                blocks
            };
            for first in (0..all).step_by(sharing) {
                let layer = layer(layout, depth, first / blocks);
                let inputs = self.units[depth].from(first, 0, layer.inputs);
                dense::gradient(
                    &mut gradient[layer.all()],
                    inputs,
                    above.from(first, 0, layer.outputs),
                    sharing,
                );
                let weights = &parameters[layer.weights()];
                for at in first..first + sharing {
                    if depth == 0 {
                        dense::backward(below.block_mut(at), weights, above.block(at));
                    } else {
                        let gradients = &mut self.scratch[..layer.inputs - 1];
                        dense::backward(gradients, weights, above.block(at));
                        multiply(below.block_mut(at), gradients);
                    }
                }
            }
        }
        self.embedding
            .backward(layout, parameters, &self.gradients[0], blocks, gradient);
    }
}

fn layer(layout: &Layout, depth: usize, member: usize) -> &Layer {
    layout.trunk.get(depth).unwrap_or(&layout.heads[member])
}

/// Writes the units, and replaces each sum with the derivative there.
///
/// A unit is its sum times a gate that rises from 0 at -2 to 1 at 2 along a cubic: a smooth ReLU in
/// the manner of SiLU, which fits curves and products with few units and needs no exponential.
fn activate(units: &mut [Strip], sums: &mut [Strip]) {
    vectorized!(isa => for (unit, sum) in units.iter_mut().zip(sums.iter_mut()) {
        let t = (isa.read(*sum) * 0.5).clamp(-1.0, 1.0);
        let gate = (t * t * -0.25 + 0.75) * t + 0.5;
        *unit = (isa.read(*sum) * gate).strip();
        *sum = ((t * t * -0.75 + 0.75) * t + gate).strip();
    })
}

fn multiply(products: &mut [Strip], factors: &[Strip]) {
    vectorized!(isa => for (product, &factor) in products.iter_mut().zip(factors) {
        *product = (isa.read(*product) * isa.read(factor)).strip();
    })
}
