//! The passes through the embeddings and the members' scales: from a row's values to the trunk's inputs.

use super::activations::Activations;
use super::encoding::{BoundedRows, PiecewiseLinear};
use super::layout::Layout;
use crate::math::dense;
use crate::math::simd::vectorized;
use crate::math::strip::{Singles, Strip};

pub(super) struct Embedding {
    encoding: PiecewiseLinear,
    values: Activations,
    /// Of one feature at a time.
    pieces: Activations,
    /// The embeddings before the members' scales. The backward pass overwrites them with gradients.
    embedded: Activations,
}

impl Embedding {
    pub fn new(encoding: &PiecewiseLinear, layout: &Layout, blocks: usize) -> Self {
        let most_pieces = layout.embeddings.iter().map(|layer| layer.inputs).max();
        Self {
            encoding: encoding.clone(),
            values: Activations::new(encoding.features.len(), blocks),
            pieces: Activations::new(most_pieces.unwrap_or(0), blocks),
            embedded: Activations::new(layout.embedded, blocks),
        }
    }

    /// Writes each member's blocks in turn into `inputs`. Spare lanes hold zeros.
    pub fn forward(
        &mut self,
        layout: &Layout,
        parameters: &[f32],
        values: &BoundedRows,
        rows: &[usize],
        inputs: &mut Activations,
    ) {
        let width = self.encoding.features.len();
        let blocks = rows.len().div_ceil(Strip::ROWS);
        for (block, rows) in rows.chunks(Strip::ROWS).enumerate() {
            let strips = self.values.block_mut(block);
            if rows.len() < Strip::ROWS {
                strips.fill(Strip::ZERO);
            }
            for (lane, row) in (0..Strip::ROWS).zip(rows) {
                let cells = strips.iter_mut().zip(&values.cells[row * width..]);
                cells.for_each(|(strip, &cell)| strip.0[lane] = cell);
            }
        }
        vectorized!(isa => for block in 0..blocks {
            let mut rest = self.embedded.block_mut(block);
            for ((bins, layer), &value) in self.encoding.features.iter().zip(&layout.embeddings).zip(self.values.block(block)) {
                let (own, pieces) = (rest.split_off_mut(..layer.outputs).expect("it has them all"), self.pieces.block_mut(0));
                bins.expand(isa.read(value), pieces);
                dense::forward_with(isa, own, &parameters[layer.all()], &pieces[..layer.inputs]);
            }
            for (member, scales) in parameters[layout.scales.clone()].chunks_exact(layout.embedded).enumerate() {
                let scaled = inputs.block_mut(member * blocks + block).iter_mut();
                for ((input, &unit), &scale) in scaled.zip(self.embedded.block(block)).zip(scales) {
                    *input = (isa.read(unit) * scale).strip();
                }
            }
        })
    }

    /// `gradients` are those of the inputs that `forward` wrote for this many `blocks`.
    pub fn backward(
        &mut self,
        layout: &Layout,
        parameters: &[f32],
        gradients: &Activations,
        blocks: usize,
        gradient: &mut [f32],
    ) {
        let (scales, members) = (&parameters[layout.scales.clone()], layout.heads.len());
        vectorized!(isa => {
            for unit in 0..layout.embedded {
                for member in 0..members {
                    let mut sum = isa.all(0.0);
                    for block in 0..blocks {
                        let slope = isa.read(gradients.block(member * blocks + block)[unit]);
                        sum = slope.mul_add(isa.read(self.embedded.block(block)[unit]), sum);
                    }
                    gradient[layout.scales.start + member * layout.embedded + unit] = sum.total();
                }
            }
            for block in 0..blocks {
                let sums = self.embedded.block_mut(block);
                sums.fill(Strip::ZERO);
                for (member, scales) in scales.chunks_exact(layout.embedded).enumerate() {
                    for ((sum, &slope), &scale) in sums.iter_mut().zip(gradients.block(member * blocks + block)).zip(scales) {
                        *sum = isa.read(slope).mul_add(isa.all(scale), isa.read(*sum)).strip();
                    }
                }
            }
            let mut unit = 0;
            for (feature, (bins, layer)) in self.encoding.features.iter().zip(&layout.embeddings).enumerate() {
                for block in 0..blocks {
                    bins.expand(isa.read(self.values.block(block)[feature]), self.pieces.block_mut(block));
                }
                let (pieces, gradients) = (self.pieces.from(0, 0, layer.inputs), self.embedded.from(0, unit, layer.outputs));
                dense::gradient(&mut gradient[layer.all()], pieces, gradients, blocks);
                unit += layer.outputs;
            }
        })
    }
}
