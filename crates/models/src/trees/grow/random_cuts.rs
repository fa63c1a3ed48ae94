//! The best of one random cut for each numeric feature (Geurts, Ernst and Wehenkel, 2006).
//!
//! It needs no histogram: a block of features is compared with its cuts in one vector operation.

use std::array::from_fn;

use pulp::bytemuck::cast;

use super::split::{SplitContext, SplitInfo, sign_across};
use super::tree::{SplitRule, is_within};
use crate::math::Random;
use crate::math::simd::{prefetch, vectorized};
use crate::trees::binning::{BUNDLE, Bundle, MISSING, PerFeature};
use crate::trees::chunk::{CHUNK, PREFETCH};
use crate::trees::objective::{GradPair, unpack};

/// How often, out of 256, a feature with missing cells is cut between them and the rest.
const MISSING_ALONE: u8 = 48;
/// A larger node's range of codes is taken from this many of its rows.
const SPAN_ROWS: usize = 512;

/// For each feature of a block, the codes that go left.
#[derive(Clone, Copy)]
struct Ranges {
    lows: PerFeature<u8>,
    highs: PerFeature<u8>,
}

pub fn search(node: &SplitContext, bundles: &[Bundle], random: &mut Random) -> Option<SplitInfo> {
    let mut best: Option<SplitInfo> = None;
    for Bundle {
        features,
        rows: block,
    } in bundles
    {
        let (ranges, is_open) = draw(node, block, random);
        let mut gains = [0.0; BUNDLE];
        let mut monotone = [0.0; BUNDLE];
        for (at, &feature) in features.iter().enumerate() {
            monotone[at] = sign_across(ranges.highs[at], node.codes.monotone[feature]);
        }
        for (channel, &total) in node.channels.iter().zip(node.totals) {
            let (g, h) = left_sums(block, node.rows, &channel.pairs, ranges);
            vectorized!(_isa => for at in 0..BUNDLE {
                gains[at] += channel.split_gain((g[at], h[at]), unpack(total), monotone[at]);
            });
        }
        for (at, &feature) in features.iter().enumerate() {
            if is_open[at] & (gains[at] > best.as_ref().map_or(0.0, |best| best.gain)) {
                best = Some(SplitInfo {
                    feature,
                    rule: SplitRule::Range(ranges.lows[at], ranges.highs[at]),
                    gain: gains[at],
                });
            }
        }
    }
    best
}

/// Of each feature among a node's rows.
#[derive(Clone, Copy)]
struct Spans {
    least: PerFeature<u8>,
    /// One below the least code of a cell that is not missing.
    below_known: PerFeature<u8>,
    most: PerFeature<u8>,
}

fn spans(block: &[PerFeature<u8>], rows: &[u32], random: &mut Random) -> Spans {
    let step = rows.len().div_ceil(SPAN_ROWS);
    let mut least = [u8::MAX; BUNDLE];
    let mut below_known = [u8::MAX; BUNDLE];
    let mut most = [0; BUNDLE];
    for &row in rows[random.below(step)..].iter().step_by(step) {
        let cells = block[row as usize];
        for at in 0..BUNDLE {
            least[at] = least[at].min(cells[at]);
            below_known[at] = below_known[at].min(cells[at].wrapping_sub(1));
            most[at] = most[at].max(cells[at]);
        }
    }
    Spans {
        least,
        below_known,
        most,
    }
}

/// A cut for each feature, and whether the feature may be chosen. Half the cuts lie anywhere in the
/// span. The others lie beside some row, and so often beside a value that many rows share.
fn draw(
    node: &SplitContext,
    block: &[PerFeature<u8>],
    random: &mut Random,
) -> (Ranges, PerFeature<bool>) {
    let spans = spans(block, node.rows, random);
    let some_row = block[node.rows[random.below(node.rows.len())] as usize];
    let mut bytes =
        || -> PerFeature<u8> { cast([random.next_u64().to_le(), random.next_u64().to_le()]) };
    let (places, tosses, picks) = (bytes(), bytes(), bytes());
    let most_pick = (node.column_share * 255.0) as u8;
    let (mut lows, mut highs, mut is_open) = ([0; BUNDLE], [0; BUNDLE], [false; BUNDLE]);
    for at in 0..BUNDLE {
        let first = spans.below_known[at].wrapping_add(1);
        let width = spans.most[at].wrapping_sub(first);
        let anywhere = ((u16::from(places[at]) * u16::from(width)) >> 8) as u8;
        let beside = some_row[at]
            .saturating_sub(first)
            .saturating_sub(places[at] & 1);
        let is_beside = (tosses[at] & 2 != 0) & (some_row[at] != MISSING);
        let offset = if is_beside {
            beside.min(width.saturating_sub(1))
        } else {
            anywhere
        };
        let has_missing = spans.least[at] == MISSING;
        let is_alone = has_missing & ((width == 0) | (tosses[at] < MISSING_ALONE));
        lows[at] = if is_alone { MISSING } else { tosses[at] & 1 };
        highs[at] = if is_alone {
            MISSING
        } else {
            first.wrapping_add(offset)
        };
        is_open[at] = (spans.least[at] < spans.most[at]) & (picks[at] <= most_pick);
    }
    (Ranges { lows, highs }, is_open)
}

/// The gradients and the Hessians.
fn left_sums(
    block: &[PerFeature<u8>],
    rows: &[u32],
    pairs: &[GradPair],
    ranges: Ranges,
) -> (PerFeature<i32>, PerFeature<i32>) {
    if rows.len() > 4 * CHUNK {
        let (a, b) = rows.split_at(rows.len() / 2);
        let sums = |rows| left_sums(block, rows, pairs, ranges);
        let (a, b) = rayon::join(|| sums(a), || sums(b));
        return (
            from_fn(|at| a.0[at] + b.0[at]),
            from_fn(|at| a.1[at] + b.1[at]),
        );
    }
    let pairs = &pairs[..block.len()];
    vectorized!(_isa => {
        let Ranges { lows, highs } = ranges;
        let (mut gradients, mut hessians) = ([0i32; BUNDLE], [0i32; BUNDLE]);
        for (place, &row) in rows.iter().enumerate() {
            if let Some(&later) = rows.get(place + PREFETCH) {
                prefetch(block, later as usize);
                prefetch(pairs, later as usize);
            }
            let (cells, (g, h)) = (block[row as usize], unpack(pairs[row as usize]));
            for at in 0..BUNDLE {
                let mask = -i32::from(is_within(cells[at], lows[at], highs[at]));
                gradients[at] += g & mask;
                hessians[at] += h & mask;
            }
        }
        (gradients, hessians)
    })
}
