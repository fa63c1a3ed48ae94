//! The passes through the embeddings and the members' scales: from a row's values to the trunk's inputs.

use super::code::{Code, Values};
use super::layout::Layout;
use super::sheet::Sheet;
use crate::math::dense;
use crate::math::simd::vectorized;
use crate::math::strip::{Singles, Strip};

pub(super) struct Embedding {
    code: Code,
    values: Sheet,
    /// Of one feature at a time.
    pieces: Sheet,
    /// Before the members' scales. Going back overwrites them with their slopes.
    embedded: Sheet,
}

impl Embedding {
    pub fn new(code: &Code, layout: &Layout, blocks: usize) -> Self {
        let most_pieces = layout.embeddings.iter().map(|layer| layer.inputs).max();
        Self {
            code: code.clone(),
            values: Sheet::new(code.features.len(), blocks),
            pieces: Sheet::new(most_pieces.unwrap_or(0), blocks),
            embedded: Sheet::new(layout.embedded, blocks),
        }
    }

    /// Writes each member's blocks in turn into `inputs`. Spare lanes hold zeros.
    pub fn forward(
        &mut self,
        layout: &Layout,
        parameters: &[f32],
        values: &Values,
        rows: &[usize],
        inputs: &mut Sheet,
    ) {
        let (width, blocks) = (self.code.features.len(), rows.len().div_ceil(Strip::ROWS));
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
            for ((coded, layer), &value) in self.code.features.iter().zip(&layout.embeddings).zip(self.values.block(block)) {
                let (own, pieces) = (rest.split_off_mut(..layer.outputs).expect("it has them all"), self.pieces.block_mut(0));
                coded.expand(isa.read(value), pieces);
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

    /// `slopes` are those of the inputs that `forward` wrote for this many `blocks`.
    pub fn backward(
        &mut self,
        layout: &Layout,
        parameters: &[f32],
        slopes: &Sheet,
        blocks: usize,
        gradient: &mut [f32],
    ) {
        let (scales, members) = (&parameters[layout.scales.clone()], layout.heads.len());
        vectorized!(isa => {
            for unit in 0..layout.embedded {
                for member in 0..members {
                    let mut sum = isa.all(0.0);
                    for block in 0..blocks {
                        let slope = isa.read(slopes.block(member * blocks + block)[unit]);
                        sum = slope.mul_add(isa.read(self.embedded.block(block)[unit]), sum);
                    }
                    gradient[layout.scales.start + member * layout.embedded + unit] = sum.total();
                }
            }
            for block in 0..blocks {
                let sums = self.embedded.block_mut(block);
                sums.fill(Strip::ZERO);
                for (member, scales) in scales.chunks_exact(layout.embedded).enumerate() {
                    for ((sum, &slope), &scale) in sums.iter_mut().zip(slopes.block(member * blocks + block)).zip(scales) {
                        *sum = isa.read(slope).mul_add(isa.all(scale), isa.read(*sum)).strip();
                    }
                }
            }
            let mut unit = 0;
            for (feature, (coded, layer)) in self.code.features.iter().zip(&layout.embeddings).enumerate() {
                for block in 0..blocks {
                    coded.expand(isa.read(self.values.block(block)[feature]), self.pieces.block_mut(block));
                }
                let (pieces, slopes) = (self.pieces.from(0, 0, layer.inputs), self.embedded.from(0, unit, layer.outputs));
                dense::gradient(&mut gradient[layer.all()], pieces, slopes, blocks);
                unit += layer.outputs;
            }
        })
    }
}
