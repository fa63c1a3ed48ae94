//! The network of model files 1 and 2: ReLU layers on the features as they are, in double precision.

use ndarray::{Array2, ArrayView2};

use crate::math::simd::widest;

#[derive(Clone, Debug, PartialEq)]
pub struct Perceptron {
    /// The inputs, each hidden layer, the outputs.
    pub(crate) widths: Vec<usize>,
    /// Layer after layer: its weights (inputs by outputs, row-major), then its biases.
    pub(crate) parameters: Vec<f64>,
}

impl Perceptron {
    pub fn outputs(&self) -> usize {
        self.widths[self.widths.len() - 1]
    }

    /// Whether it can be run on rows of `inputs` features.
    pub fn validate(&self, inputs: usize) -> bool {
        let count = self.widths.windows(2).try_fold(0usize, |count, pair| {
            count.checked_add(pair[0].checked_add(1)?.checked_mul(pair[1])?)
        });
        self.widths.len() >= 2
            && self.widths[0] == inputs
            && !self.widths[1..].contains(&0)
            && count == Some(self.parameters.len())
    }

    /// Rows by outputs.
    pub fn predict(&self, x: ArrayView2<f64>) -> Array2<f64> {
        let mut result = Array2::zeros((x.nrows(), self.outputs()));
        for (row, mut outputs) in x.rows().into_iter().zip(result.rows_mut()) {
            let (mut units, mut rest) = (row.to_vec(), &self.parameters[..]);
            for &width in &self.widths[1..] {
                let (weights, later) = rest.split_at(units.len() * width);
                let mut sums = later[..width].to_vec();
                add_product(&mut sums, &units, weights);
                (units, rest) = (sums, &later[width..]);
                let silent = units
                    .iter_mut()
                    .filter(|unit| **unit < 0.0 && !rest.is_empty());
                silent.for_each(|unit| *unit = 0.0);
            }
            outputs.assign(&ndarray::aview1(&units));
        }
        result
    }
}

fn add_product(sums: &mut [f64], inputs: &[f64], weights: &[f64]) {
    widest(
        #[inline(always)]
        move || {
            for (input, weights) in inputs.iter().zip(weights.chunks_exact(sums.len())) {
                for (sum, weight) in sums.iter_mut().zip(weights) {
                    *sum += input * weight;
                }
            }
        },
    );
}
