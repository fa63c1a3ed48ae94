//! A multilayer perceptron: ReLU layers (the trunk), then one linear layer that holds all heads.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};

use crate::math::Random;

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// The inputs, each hidden layer, the outputs.
    pub(crate) widths: Vec<usize>,
    /// Layer after layer: its weights (inputs by outputs, row-major), then its biases.
    pub(crate) parameters: Vec<f64>,
}

/// Where one layer lies among the parameters.
#[derive(Clone, Debug)]
pub(super) struct Layer {
    pub inputs: usize,
    pub outputs: usize,
    pub weights: Range<usize>,
    pub biases: Range<usize>,
}

/// The weights and biases between layers of these widths; `None` if the count overflows.
fn parameter_count(widths: &[usize]) -> Option<usize> {
    widths.windows(2).try_fold(0usize, |count, pair| {
        count.checked_add(pair[0].checked_add(1)?.checked_mul(pair[1])?)
    })
}

impl Network {
    /// He's initialisation for the trunk. The heads start with no weights, so that the network
    /// says `prior` for every row, and the trunk's start does not depend on the targets.
    pub(super) fn new(inputs: usize, hidden: &[usize], prior: &[f64], random: &mut Random) -> Self {
        let widths = [&[inputs], hidden, &[prior.len()]].concat();
        let mut parameters = Vec::new();
        for pair in widths[..widths.len() - 1].windows(2) {
            let deviation = (2.0 / pair[0] as f64).sqrt();
            parameters.extend((0..pair[0] * pair[1]).map(|_| deviation * random.normal()));
            parameters.resize(parameters.len() + pair[1], 0.0);
        }
        let head_weights = widths[widths.len() - 2] * prior.len();
        parameters.resize(parameters.len() + head_weights, 0.0);
        parameters.extend(prior);
        Self { widths, parameters }
    }

    pub(super) fn layers(&self) -> Vec<Layer> {
        let mut end = 0;
        let mut take = |count| {
            end += count;
            end - count..end
        };
        let layers = self.widths.windows(2).map(|pair| Layer {
            inputs: pair[0],
            outputs: pair[1],
            weights: take(pair[0] * pair[1]),
            biases: take(pair[1]),
        });
        layers.collect()
    }

    pub fn outputs(&self) -> usize {
        self.widths[self.widths.len() - 1]
    }

    /// Whether a network that was read from a file can be run on rows of `inputs` features.
    pub fn is_sound(&self, inputs: usize) -> bool {
        self.widths.len() >= 2
            && self.widths[0] == inputs
            && !self.widths[1..].contains(&0)
            && parameter_count(&self.widths) == Some(self.parameters.len())
            && self.parameters.iter().all(|value| value.is_finite())
    }

    /// Rows by outputs.
    ///
    /// A matrix multiply picks its kernel, and so its order of summing, by the size of the
    /// batch. Going row by row makes a row's outputs the same to the bit in any company.
    pub fn predict(&self, x: ArrayView2<f64>) -> Array2<f64> {
        let layers = self.layers();
        let mut result = Array2::zeros((x.nrows(), self.outputs()));
        let (mut below, mut above) = (Vec::new(), Vec::new());
        for (row, mut outputs) in x.rows().into_iter().zip(result.rows_mut()) {
            above.clear();
            above.extend(row);
            for (depth, layer) in layers.iter().enumerate() {
                std::mem::swap(&mut below, &mut above);
                above.clear();
                above.extend_from_slice(&self.parameters[layer.biases.clone()]);
                add_product(&mut above, &below, &self.parameters[layer.weights.clone()]);
                if depth + 1 < layers.len() {
                    above.iter_mut().for_each(|unit| *unit = relu(*unit));
                }
            }
            outputs.assign(&ndarray::aview1(&above));
        }
        result
    }
}

/// Unlike `max`, this passes NaN on, so that an overflow is noticed.
#[inline(always)]
pub(super) fn relu(value: f64) -> f64 {
    if value < 0.0 { 0.0 } else { value }
}

fn add_product(sums: &mut [f64], inputs: &[f64], weights: &[f64]) {
    pulp::Arch::new().dispatch(
        #[inline(always)]
        || {
            for (input, weights) in inputs.iter().zip(weights.chunks_exact(sums.len())) {
                for (sum, weight) in sums.iter_mut().zip(weights) {
                    *sum += input * weight;
                }
            }
        },
    );
}
