//! The best cut of any numeric feature, from histograms.

use super::histograms::Histograms;
use super::node::{Node, Split, trend_across};
use super::tree::Rule;
use crate::math::Random;
use crate::math::simd::vectorized;
use crate::trees::objective::halves;

pub fn search(node: &Node, histograms: &Histograms, random: &mut Random) -> Option<Split> {
    let (codes, mut best) = (node.codes, None::<Split>);
    let (mut gradients, mut hessians, mut gains) = ([0; 256], [0; 256], [0f32; 256]);
    for feature in 0..codes.numeric {
        if random.uniform() >= node.column_share {
            continue;
        }
        let of_channels = || histograms.of_feature(feature, codes);
        let (top, has_gaps) = (codes.tops[feature], of_channels().any(|bins| bins[0] != 0));
        // Missing cells go left from bin 0, and right from bin 1.
        for low in 0..=usize::from(has_gaps) {
            let gains = &mut gains[low..top];
            gains.fill(0.0);
            for ((channel, &total), bins) in
                node.channels.iter().zip(node.totals).zip(of_channels())
            {
                let mut left = 0;
                for ((g, h), bin) in gradients.iter_mut().zip(&mut hessians).zip(&bins[low..top]) {
                    left += bin;
                    (*g, *h) = halves(left);
                }
                let trend = codes.trends[feature];
                let cuts = gains.iter_mut().zip(&gradients).zip(&hessians).enumerate();
                vectorized!(_isa => for (at, ((gain, &g), &h)) in cuts {
                    let trend = trend_across((low + at) as u8, trend);
                    *gain += channel.split_gain((g, h), halves(total), trend);
                });
            }
            // No gain is negative, so their bits order as they do, and integers vectorise.
            let most =
                vectorized!(_isa => gains.iter().fold(0, |most, gain| gain.to_bits().max(most)));
            let gain = f32::from_bits(most);
            if gain > best.as_ref().map_or(0.0, |best| best.gain) {
                let first = gains.iter().take_while(|&&other| other != gain).count();
                // Empty bins leave the gain as it is, and any cut among them is as good.
                let ties = gains[first..]
                    .iter()
                    .take_while(|&&other| other == gain)
                    .count();
                let high = low + first + random.below(ties);
                let low = if has_gaps {
                    low
                } else {
                    random.below(2).min(high)
                };
                best = Some(Split {
                    feature,
                    rule: Rule::Range(low as u8, high as u8),
                    gain,
                });
            }
        }
    }
    best
}
