//! The gain of each cut through some bins, which are in the order of numbers or of categories.

use std::ops::Range;

use super::split::{SplitContext, sign_across};
use crate::math::simd::vectorized;
use crate::trees::objective::{GradPair, unpack};

/// Buffers for the cuts of any feature.
pub struct Scan {
    gradients: [i32; 256],
    hessians: [i32; 256],
    gains: [f32; 256],
}

impl Scan {
    pub fn new() -> Self {
        Self {
            gradients: [0; 256],
            hessians: [0; 256],
            gains: [0.0; 256],
        }
    }

    /// `channels` gives for each channel the sums of the bins, of which the first has the code
    /// `low`. Returns the most that a cut after one of the first `cuts` gains, and the run of those
    /// that do: empty bins leave the gain as it is.
    #[inline(always)]
    pub fn best(
        &mut self,
        node: &SplitContext,
        channels: impl Iterator<Item = impl Iterator<Item = GradPair>>,
        (low, cuts): (usize, usize),
        sign: f32,
    ) -> (f32, impl FnOnce() -> Range<usize>) {
        let Self {
            gradients,
            hessians,
            gains,
        } = self;
        let gains = &mut gains[..cuts];
        gains.fill(0.0);
        for ((channel, &total), bins) in node.channels.iter().zip(node.totals).zip(channels) {
            let mut left = 0;
            for ((g, h), bin) in gradients[..cuts]
                .iter_mut()
                .zip(hessians.iter_mut())
                .zip(bins)
            {
                left += bin;
                (*g, *h) = unpack(left);
            }
            let (g, h) = (&gradients[..cuts], &hessians[..cuts]);
            let total = unpack(total);
            vectorized!(_isa => if sign == 0.0 {
                // Nearly every feature is free, and its loop need not look at the direction.
                for at in 0..cuts {
                    gains[at] += channel.split_gain((g[at], h[at]), total, 0.0);
                }
            } else {
                for at in 0..cuts {
                    let sign = sign_across((low + at) as u8, sign);
                    gains[at] += channel.split_gain((g[at], h[at]), total, sign);
                }
            });
        }
        // No gain is negative, so their bits order as they do, and integers vectorise.
        let most = vectorized!(_isa => gains.iter().fold(0, |most, gain| gain.to_bits().max(most)));
        let gain = f32::from_bits(most);
        (gain, move || {
            let first = gains.iter().take_while(|&&other| other != gain).count();
            first
                ..first
                    + gains[first..]
                        .iter()
                        .take_while(|&&other| other == gain)
                        .count()
        })
    }
}
