//! The forward and backward passes over a mini-batch, in buffers that are allocated once.

use ndarray::{ArrayView2, ArrayViewMut2};

use super::network::{Layer, Network, relu};
use crate::math::linalg::multiply;
use crate::math::simd::widest;

pub(super) struct Passes {
    layers: Vec<Layer>,
    /// The input and each layer's output, rows by units. Going back overwrites them with slopes.
    units: Vec<Vec<f64>>,
    /// The slopes of one layer's input, before its ReLU is accounted for.
    slopes: Vec<f64>,
    rows: usize,
}

impl Passes {
    pub fn new(network: &Network, batch_size: usize) -> Self {
        let buffer = |width: &usize| vec![0.0; batch_size * width];
        Self {
            layers: network.layers(),
            units: network.widths.iter().map(buffer).collect(),
            slopes: buffer(network.widths[1..].iter().max().unwrap_or(&0)),
            rows: 0,
        }
    }

    /// The outputs for these rows of `x`, row after row.
    pub fn forward(
        &mut self,
        parameters: &[f64],
        x: ArrayView2<f64>,
        rows: &[usize],
    ) -> &mut [f64] {
        self.rows = rows.len();
        let (cells, width) = (x.as_slice().expect("`train` lays x out by rows"), x.ncols());
        for (place, row) in rows.iter().enumerate() {
            self.units[0][place * width..][..width].copy_from_slice(&cells[row * width..][..width]);
        }
        let last = self.layers.len() - 1;
        for (depth, layer) in self.layers.iter().enumerate() {
            let (below, above) = self.units.split_at_mut(depth + 1);
            let above = &mut above[0][..self.rows * layer.outputs];
            multiply(
                matrix_mut(above, self.rows, layer.outputs),
                matrix(&below[depth], self.rows, layer.inputs),
                weights(parameters, layer),
            );
            activate(above, &parameters[layer.biases.clone()], depth < last);
        }
        &mut self.units[last + 1][..self.rows * self.layers[last].outputs]
    }

    /// The gradient of the parameters, once the outputs of `forward` hold their own gradient.
    pub fn backward(&mut self, parameters: &[f64], gradient: &mut [f64]) {
        for (depth, layer) in self.layers.iter().enumerate().rev() {
            let (below, above) = self.units.split_at_mut(depth + 1);
            let below = &mut below[depth][..self.rows * layer.inputs];
            let above = &above[0][..self.rows * layer.outputs];
            sum_rows(&mut gradient[layer.biases.clone()], above);
            let above = matrix(above, self.rows, layer.outputs);
            multiply(
                matrix_mut(
                    &mut gradient[layer.weights.clone()],
                    layer.inputs,
                    layer.outputs,
                ),
                matrix(below, self.rows, layer.inputs).t(),
                above,
            );
            if depth > 0 {
                multiply(
                    matrix_mut(&mut self.slopes, self.rows, layer.inputs),
                    above,
                    weights(parameters, layer).t(),
                );
                pass_where_active(below, &self.slopes);
            }
        }
    }
}

fn matrix(buffer: &[f64], rows: usize, columns: usize) -> ArrayView2<'_, f64> {
    ArrayView2::from_shape((rows, columns), buffer).expect("the buffer holds a full batch")
}

fn matrix_mut(buffer: &mut [f64], rows: usize, columns: usize) -> ArrayViewMut2<'_, f64> {
    ArrayViewMut2::from_shape((rows, columns), buffer).expect("the buffer holds a full batch")
}

fn weights<'a>(parameters: &'a [f64], layer: &Layer) -> ArrayView2<'a, f64> {
    matrix(
        &parameters[layer.weights.clone()],
        layer.inputs,
        layer.outputs,
    )
}

fn activate(units: &mut [f64], biases: &[f64], hidden: bool) {
    widest(
        #[inline(always)]
        move || {
            for row in units.chunks_exact_mut(biases.len()) {
                for (unit, bias) in row.iter_mut().zip(biases) {
                    let sum = *unit + bias;
                    *unit = if hidden { relu(sum) } else { sum };
                }
            }
        },
    );
}

fn sum_rows(sums: &mut [f64], rows: &[f64]) {
    sums.fill(0.0);
    widest(
        #[inline(always)]
        move || {
            for row in rows.chunks_exact(sums.len()) {
                sums.iter_mut()
                    .zip(row)
                    .for_each(|(sum, cell)| *sum += cell);
            }
        },
    );
}

/// Replaces each ReLU's output with its slope.
fn pass_where_active(units: &mut [f64], slopes: &[f64]) {
    widest(
        #[inline(always)]
        move || {
            for (unit, &slope) in units.iter_mut().zip(slopes) {
                *unit = if *unit > 0.0 { slope } else { 0.0 };
            }
        },
    );
}
