//! One layer's activations for a mini-batch.

use crate::math::dense::Blocks;
use crate::math::strip::Strip;

/// Consecutive blocks of sixteen rows. A block has a strip for each unit, and lastly a strip of
/// ones for the biases to multiply.
#[derive(Clone)]
pub(super) struct Activations {
    strips: Vec<Strip>,
    units: usize,
}

impl Activations {
    pub fn new(units: usize, blocks: usize) -> Self {
        let strips = vec![Strip::ONE; (units + 1) * blocks];
        Self { strips, units }
    }

    #[inline(always)]
    pub fn block(&self, at: usize) -> &[Strip] {
        &self.strips[at * (self.units + 1)..][..self.units]
    }

    #[inline(always)]
    pub fn block_mut(&mut self, at: usize) -> &mut [Strip] {
        &mut self.strips[at * (self.units + 1)..][..self.units]
    }

    #[inline(always)]
    pub fn block_and_ones(&self, at: usize) -> &[Strip] {
        &self.strips[at * (self.units + 1)..][..self.units + 1]
    }

    /// `units` units from `unit` on, in the blocks from `block` on.
    #[inline(always)]
    pub fn from(&self, block: usize, unit: usize, units: usize) -> Blocks<'_> {
        let stride = self.units + 1;
        Blocks {
            strips: &self.strips[block * stride + unit..],
            units,
            stride,
        }
    }
}
