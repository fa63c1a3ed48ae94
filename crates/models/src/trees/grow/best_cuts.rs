//! The best cut of any numeric feature, from histograms.

use super::histograms::Histograms;
use super::scan::Scan;
use super::split::{SplitContext, SplitInfo};
use super::tree::SplitRule;
use crate::math::Random;
use crate::trees::binning::Bundle;

/// `histograms` are those of `bundles`.
pub fn search(
    node: &SplitContext,
    bundles: &[Bundle],
    histograms: &Histograms,
    random: &mut Random,
) -> Option<SplitInfo> {
    let (codes, mut best, mut scan) = (node.codes, None::<SplitInfo>, Scan::new());
    let features = bundles.iter().flat_map(|bundle| &bundle.features);
    for (at, &feature) in features.enumerate() {
        if random.uniform() >= node.column_share {
            continue;
        }
        let has_missing = histograms.of_feature(at).any(|bins| bins[0] != 0);
        // Missing cells go left from bin 0, and right from bin 1.
        for low in 0..=usize::from(has_missing) {
            let channels = (histograms.of_feature(at)).map(|bins| bins[low..].iter().copied());
            let cuts = (low, codes.max_codes[feature] - low);
            let (gain, ties) = scan.best(node, channels, cuts, codes.monotone[feature]);
            if gain > best.as_ref().map_or(0.0, |best| best.gain) {
                let ties = ties();
                let high = low + ties.start + random.below(ties.len());
                let low = if has_missing {
                    low
                } else {
                    random.below(2).min(high)
                };
                best = Some(SplitInfo {
                    feature,
                    rule: SplitRule::Range(low as u8, high as u8),
                    gain,
                });
            }
        }
    }
    best
}
