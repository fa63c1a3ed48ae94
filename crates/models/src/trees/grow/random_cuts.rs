//! The best of one random cut for each numeric feature (Geurts, Ernst and Wehenkel, 2006).
//!
//! It needs no histogram: a block of features is compared with its cuts in one vector operation.

use std::array::from_fn;

use super::node::{Node, Split};
use super::tree::{Rule, is_within};
use crate::math::Random;
use crate::math::simd::vectorized;
use crate::trees::binning::{BLOCK, Codes, MISSING};
use crate::trees::chunk::CHUNK;
use crate::trees::objective::{Pair, halves};

type Block<T> = [T; BLOCK];

/// How often, out of 256, a feature with missing cells is cut between them and the rest.
const MISSING_ALONE: u8 = 48;

pub fn search(node: &Node, random: &mut Random) -> Option<Split> {
    let mut best: Option<Split> = None;
    let codes = node.codes;
    for block in 0..codes.numeric.div_ceil(BLOCK) {
        let spans = spans(codes, node.rows, block);
        let (lows, highs, is_open) = draw(&spans, node.column_share, random);
        let mut gains = [0.0; BLOCK];
        for (channel, &total) in node.channels.iter().zip(node.totals) {
            let (g, h) = left_sums(codes, node.rows, block, &channel.pairs, (&lows, &highs));
            vectorized!(_isa => for at in 0..BLOCK {
                gains[at] += channel.split_gain((g[at], h[at]), halves(total));
            });
        }
        let gains: Block<f32> = from_fn(|at| if is_open[at] { gains[at] } else { 0.0 });
        for at in 0..BLOCK.min(codes.numeric - block * BLOCK) {
            if gains[at] > best.as_ref().map_or(0.0, |best| best.gain) {
                let rule = Rule::Range(lows[at], highs[at]);
                best = Some(Split {
                    feature: block * BLOCK + at,
                    rule,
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

fn spans(codes: &Codes, rows: &[u32], block: usize) -> Spans {
    if rows.len() > CHUNK {
        let (a, b) = rows.split_at(rows.len() / 2);
        let (a, b) = rayon::join(|| spans(codes, a, block), || spans(codes, b, block));
        return Spans {
            least: from_fn(|at| a.least[at].min(b.least[at])),
            below_known: from_fn(|at| a.below_known[at].min(b.below_known[at])),
            most: from_fn(|at| a.most[at].max(b.most[at])),
        };
    }
    let (mut least, mut below_known, mut most) = ([u8::MAX; BLOCK], [u8::MAX; BLOCK], [0; BLOCK]);
    for &row in rows {
        let cells = *codes.block(row, block);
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

/// The range of codes that goes left for each feature, and whether the feature may be chosen.
fn draw(spans: &Spans, share: f64, random: &mut Random) -> (Block<u8>, Block<u8>, Block<bool>) {
    let mut bytes = || -> Block<u8> {
        pulp::bytemuck::cast([random.next_u64().to_le(), random.next_u64().to_le()])
    };
    let (places, tosses, picks) = (bytes(), bytes(), bytes());
    let most_pick = (share * 255.0) as u8;
    let (mut lows, mut highs, mut is_open) = ([0; BLOCK], [0; BLOCK], [false; BLOCK]);
    for at in 0..BLOCK {
        let first = spans.below_known[at].wrapping_add(1);
        let width = spans.most[at].wrapping_sub(first);
        let cut = first.wrapping_add(((u16::from(places[at]) * u16::from(width)) >> 8) as u8);
        let has_gaps = spans.least[at] == MISSING;
        let is_alone = has_gaps & ((width == 0) | (tosses[at] < MISSING_ALONE));
        lows[at] = if is_alone { MISSING } else { tosses[at] & 1 };
        highs[at] = if is_alone { MISSING } else { cut };
        is_open[at] = (spans.least[at] < spans.most[at]) & (picks[at] <= most_pick);
    }
    (lows, highs, is_open)
}

fn left_sums(
    codes: &Codes,
    rows: &[u32],
    block: usize,
    pairs: &[Pair],
    ranges: (&Block<u8>, &Block<u8>),
) -> (Block<i32>, Block<i32>) {
    if rows.len() > CHUNK {
        let (a, b) = rows.split_at(rows.len() / 2);
        let sums = |rows| left_sums(codes, rows, block, pairs, ranges);
        let (a, b) = rayon::join(|| sums(a), || sums(b));
        return (
            from_fn(|at| a.0[at] + b.0[at]),
            from_fn(|at| a.1[at] + b.1[at]),
        );
    }
    let (lows, highs) = (*ranges.0, *ranges.1);
    vectorized!(_isa => {
        let (mut gradients, mut hessians) = ([0i32; BLOCK], [0i32; BLOCK]);
        for &row in rows {
            let (cells, (g, h)) = (*codes.block(row, block), halves(pairs[row as usize]));
            for at in 0..BLOCK {
                let mask = -i32::from(is_within(cells[at], lows[at], highs[at]));
                gradients[at] += g & mask;
                hessians[at] += h & mask;
            }
        }
        (gradients, hessians)
    })
}
