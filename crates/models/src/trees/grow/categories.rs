//! The best division of a feature's categories in two: a cut of their order by gradient (Fisher,
//! 1958).

use super::histograms::Histograms;
use super::scan::Scan;
use super::split::{SplitContext, SplitInfo};
use super::tree::{BinSet, SplitRule};
use crate::math::Random;
use crate::math::simd::vectorized;
use crate::trees::objective::unpack;

/// What the best division of pure noise gains for each category, in units of one fixed split's
/// gain. Without this handicap, a column of many categories would win every split.
const NOISE_PER_CATEGORY: f32 = std::f32::consts::FRAC_2_PI;

/// Replaces `best` if some feature of categories gains more.
pub fn search(
    node: &SplitContext,
    histograms: &Histograms,
    best: &mut Option<SplitInfo>,
    random: &mut Random,
) {
    let (codes, channels) = (node.codes, node.channels);
    if codes.max_codes.len() == codes.numeric {
        return;
    }
    let (mut scan, mut keys, mut order) = (Scan::new(), [0; 256], [0; 256]);
    for feature in codes.numeric..codes.max_codes.len() {
        if random.uniform() >= node.column_share {
            continue;
        }
        let of_channels = || histograms.of_feature(feature - codes.numeric);
        let leader = random.below(channels.len());
        let (l2, total) = (channels[leader].l2, unpack(node.totals[leader]));
        let mean = total.0 as f32 / (total.1 as f32 + l2);
        let bins = of_channels().nth(leader).expect("each channel has bins");
        let step = |bin| {
            let (g, h) = unpack(bin);
            (g as f32 - mean * h as f32) / (h as f32 + l2)
        };
        vectorized!(_isa => for (code, (key, &bin)) in keys.iter_mut().zip(bins).enumerate() {
            *key = sort_key(step(bin), code);
        });
        let is_present = |code: usize| {
            (bins[code] != 0) || (channels.len() > 1 && of_channels().any(|bins| bins[code] != 0))
        };
        let mut present = 0;
        for (code, &key) in keys[..bins.len()].iter().enumerate() {
            order[present] = key;
            present += usize::from(is_present(code));
        }
        if present < 2 {
            continue;
        }
        let order = &mut order[..present];
        order.sort_unstable();
        let code = |key: &i32| usize::from(*key as u8);
        let sorted = of_channels().map(|bins| order.iter().map(move |key| bins[code(key)]));
        let (gain, ties) = scan.best(node, sorted, (0, present - 1), 0.0);
        let gain = gain - NOISE_PER_CATEGORY * (present - 2) as f32 * channels[leader].noise;
        if gain > best.as_ref().map_or(0.0, |best| best.gain) {
            let (last, mut set) = (ties().start, BinSet::default());
            order[..=last].iter().for_each(|&key| set.insert(key as u8));
            // A category that the node has not seen is taken to be average.
            if step(bins[code(&order[last])]) + step(bins[code(&order[last + 1])]) > 0.0 {
                let absent = (0..bins.len()).filter(|&code| !is_present(code));
                absent.for_each(|code| set.insert(code as u8));
            }
            let rule = SplitRule::BinSet(set);
            *best = Some(SplitInfo {
                feature,
                rule,
                gain,
            });
        }
    }
}

/// An integer that sorts as `step` does, and has the code in its lowest byte.
#[inline(always)]
fn sort_key(step: f32, code: usize) -> i32 {
    let bits = step.to_bits() as i32;
    (bits ^ ((bits >> 31) & i32::MAX)) & !0xFF | code as i32
}
