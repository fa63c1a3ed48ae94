//! The best of one random cut for each numeric feature (Geurts, Ernst and Wehenkel, 2006).
//!
//! It needs no histogram: a block of features is compared with its cuts in one vector operation.

use std::array::from_fn;

use pulp::bytemuck::cast;

use super::node::{Node, Split, trend_across};
use super::tree::{Rule, is_within};
use crate::math::Random;
use crate::math::simd::{prefetch, vectorized};
use crate::trees::binning::{BLOCK, Block, Bundle, MISSING};
use crate::trees::chunk::{AHEAD, CHUNK};
use crate::trees::objective::{Pair, halves};

/// How often, out of 256, a feature with missing cells is cut between them and the rest.
const MISSING_ALONE: u8 = 48;
/// A larger node's range of codes is taken from this many of its rows.
const SPAN_ROWS: usize = 512;

/// For each feature of a block, the codes that go left.
#[derive(Clone, Copy)]
struct Ranges {
    lows: Block<u8>,
    highs: Block<u8>,
}

pub fn search(node: &Node, bundles: &[Bundle], random: &mut Random) -> Option<Split> {
    let mut best: Option<Split> = None;
    for Bundle {
        features,
        rows: block,
    } in bundles
    {
        let (ranges, is_open) = draw(node, block, random);
        let mut gains = [0.0; BLOCK];
        let mut trends = [0.0; BLOCK];
        for (at, &feature) in features.iter().enumerate() {
            trends[at] = trend_across(ranges.highs[at], node.codes.trends[feature]);
        }
        for (channel, &total) in node.channels.iter().zip(node.totals) {
            let (g, h) = left_sums(block, node.rows, &channel.pairs, ranges);
            vectorized!(_isa => for at in 0..BLOCK {
                gains[at] += channel.split_gain((g[at], h[at]), halves(total), trends[at]);
            });
        }
        for (at, &feature) in features.iter().enumerate() {
            if is_open[at] & (gains[at] > best.as_ref().map_or(0.0, |best| best.gain)) {
                best = Some(Split {
                    feature,
                    rule: Rule::Range(ranges.lows[at], ranges.highs[at]),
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
    least: Block<u8>,
    /// One below the least code of a cell that is not missing.
    below_known: Block<u8>,
    most: Block<u8>,
}

fn spans(block: &[Block<u8>], rows: &[u32], random: &mut Random) -> Spans {
    let step = rows.len().div_ceil(SPAN_ROWS);
    let (mut least, mut below_known, mut most) = ([u8::MAX; BLOCK], [u8::MAX; BLOCK], [0; BLOCK]);
    for &row in rows[random.below(step)..].iter().step_by(step) {
        let cells = block[row as usize];
        for at in 0..BLOCK {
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
fn draw(node: &Node, block: &[Block<u8>], random: &mut Random) -> (Ranges, Block<bool>) {
    let spans = spans(block, node.rows, random);
    let some_row = block[node.rows[random.below(node.rows.len())] as usize];
    let mut bytes =
        || -> Block<u8> { cast([random.next_u64().to_le(), random.next_u64().to_le()]) };
    let (places, tosses, picks) = (bytes(), bytes(), bytes());
    let most_pick = (node.column_share * 255.0) as u8;
    let (mut lows, mut highs, mut is_open) = ([0; BLOCK], [0; BLOCK], [false; BLOCK]);
    for at in 0..BLOCK {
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
        let has_gaps = spans.least[at] == MISSING;
        let is_alone = has_gaps & ((width == 0) | (tosses[at] < MISSING_ALONE));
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
    block: &[Block<u8>],
    rows: &[u32],
    pairs: &[Pair],
    ranges: Ranges,
) -> (Block<i32>, Block<i32>) {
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
        let (mut gradients, mut hessians) = ([0i32; BLOCK], [0i32; BLOCK]);
        for (place, &row) in rows.iter().enumerate() {
            if let Some(&later) = rows.get(place + AHEAD) {
                prefetch(block, later as usize);
                prefetch(pairs, later as usize);
            }
            let (cells, (g, h)) = (block[row as usize], halves(pairs[row as usize]));
            for at in 0..BLOCK {
                let mask = -i32::from(is_within(cells[at], lows[at], highs[at]));
                gradients[at] += g & mask;
                hessians[at] += h & mask;
            }
        }
        (gradients, hessians)
    })
}
