//! A network: each feature's embedding, a trunk of dense layers, and one layer that holds all heads.
//!
//! It is an ensemble in the manner of TabM-mini (Gorishniy et al., 2025). The
//! members share the embeddings and the trunk. Each scales the trunk's inputs in its own way, and has
//! its own last layer.

use ndarray::{Array2, ArrayView2};

use super::backprop::Backprop;
use super::encoding::PiecewiseLinear;
use super::layout::Layout;
use crate::math::Random;
use crate::math::strip::Strip;

/// Inputs start with small scales, so that those that matter soon stand out.
const FIRST_SCALE: f32 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub(crate) encoding: PiecewiseLinear,
    /// Each hidden layer, and the outputs.
    pub(crate) widths: Vec<usize>,
    pub(crate) members: usize,
    /// As [`Layout`] orders them.
    pub(crate) parameters: Vec<f32>,
}

impl Network {
    /// He's initialisation for the trunk. The pieces start with no weight, so an embedding starts as
    /// a line. So do the heads, so that the network says `prior` for every row, and the trunk's
    /// start does not depend on the targets.
    pub(super) fn new(
        encoding: PiecewiseLinear,
        hidden: &[usize],
        members: usize,
        prior: &[f64],
        random: &mut Random,
    ) -> Self {
        let widths = [hidden, &[prior.len()]].concat();
        let layout = Layout::new(&encoding, &widths, members);
        let mut parameters = vec![0.0; layout.parameters];
        for embedding in &layout.embeddings {
            parameters[embedding.all().start] = 1.0;
        }
        parameters[layout.scales.clone()]
            .fill_with(|| [-FIRST_SCALE, FIRST_SCALE][random.below(2)]);
        for (depth, layer) in layout.trunk.iter().enumerate() {
            let inputs = if depth == 0 {
                encoding.features.len()
            } else {
                layer.inputs - 1
            };
            let deviation = (2.0 / inputs as f64).sqrt();
            parameters[layer.weights()].fill_with(|| (deviation * random.normal()) as f32);
        }
        for head in &layout.heads {
            let biases = parameters[head.biases()].iter_mut().zip(prior);
            biases.for_each(|(bias, &prior)| *bias = prior as f32);
        }
        Self {
            encoding,
            widths,
            members,
            parameters,
        }
    }

    pub(super) fn layout(&self) -> Layout {
        Layout::new(&self.encoding, &self.widths, self.members)
    }

    pub fn outputs(&self) -> usize {
        self.widths[self.widths.len() - 1]
    }

    /// Whether a network that was read from a file can be run on rows of `inputs` features.
    pub fn validate(&self, inputs: usize) -> bool {
        let could_be = |count: &usize| (1..=self.parameters.len()).contains(count);
        self.encoding.features.len() == inputs
            && inputs > 0
            && self.encoding.validate()
            && !self.widths.is_empty()
            && self.widths.iter().chain([&self.members]).all(could_be)
            && self.layout().parameters == self.parameters.len()
            && self.parameters.iter().all(|value| value.is_finite())
    }

    /// Rows by outputs, each the mean over the members.
    pub fn predict(&self, x: ArrayView2<f64>) -> Array2<f64> {
        let fill = |row: usize, out: &mut [f64]| x.row(row).assign_to(out);
        let values = self.encoding.values(&fill, x.nrows());
        let mut backprop = Backprop::new(&self.encoding, self.layout(), Strip::ROWS);
        let mut result = Array2::zeros((x.nrows(), self.outputs()));
        for rows in Vec::from_iter(0..x.nrows()).chunks(Strip::ROWS) {
            backprop.forward(&self.parameters, &values, rows);
            for (output, strip) in backprop.mean_outputs(0).iter().enumerate() {
                for (&row, &value) in rows.iter().zip(&strip.0) {
                    result[(row, output)] = f64::from(value);
                }
            }
        }
        result
    }
}
