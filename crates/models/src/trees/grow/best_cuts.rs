//! The best cut of any numeric feature, from histograms.

use super::histograms::Histograms;
use super::node::{Node, Split};
use super::scan::Scan;
use super::tree::Rule;
use crate::math::Random;
use crate::trees::binning::Bundle;

/// `histograms` are those of `bundles`.
pub fn search(
    node: &Node,
    bundles: &[Bundle],
    histograms: &Histograms,
    random: &mut Random,
) -> Option<Split> {
    let (codes, mut best, mut scan) = (node.codes, None::<Split>, Scan::new());
    let features = bundles.iter().flat_map(|bundle| &bundle.features);
    for (at, &feature) in features.enumerate() {
        if random.uniform() >= node.column_share {
            continue;
        }
        let has_gaps = histograms.of_feature(at).any(|bins| bins[0] != 0);
        // Missing cells go left from bin 0, and right from bin 1.
        for low in 0..=usize::from(has_gaps) {
            let channels = (histograms.of_feature(at)).map(|bins| bins[low..].iter().copied());
            let cuts = (low, codes.tops[feature] - low);
            let (gain, ties) = scan.best(node, channels, cuts, codes.trends[feature]);
            if gain > best.as_ref().map_or(0.0, |best| best.gain) {
                let ties = ties();
                let high = low + ties.start + random.below(ties.len());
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
