//! The best cut of any numeric feature, from histograms.

use super::CHUNK;
use super::codes::Codes;
use super::gradients::{Channel, Pair, halves};
use super::grow::{Grower, Node, Split};
use super::tree::Rule;
use crate::math::Random;
use crate::math::simd::vectorized;

/// Room for any code, so that none is checked against a bound. The rest keeps the features' first
/// bins, which are the busy ones, out of each other's cache sets.
type Bins = [Pair; 256 + 8];

/// For each channel and numeric feature, the sum over a node's rows in each bin.
pub struct Histograms(Vec<Bins>);

impl Histograms {
    pub fn new(codes: &Codes, channels: &[Channel], rows: &[u32]) -> Self {
        /// Rows that are worth a set of histograms of their own.
        const SHARE: usize = 2 * CHUNK;
        if rows.len() > SHARE && rayon::current_num_threads() > 1 {
            let (a, b) = rows.split_at(rows.len() / 2);
            let part = |rows| Self::new(codes, channels, rows);
            let (mut sum, other) = rayon::join(|| part(a), || part(b));
            sum.combine(&other, codes, |a, b| a + b);
            return sum;
        }
        let mut all = vec![[0; _]; channels.len() * codes.numeric];
        for (channel, bins) in channels.iter().zip(all.chunks_mut(codes.numeric.max(1))) {
            accumulate(bins, codes, &channel.pairs, rows);
        }
        Self(all)
    }

    /// For each channel. Every row is in one bin of the first feature.
    pub fn totals(&self, codes: &Codes) -> Vec<Pair> {
        let firsts = self.0.iter().step_by(codes.numeric);
        let total = |bins: &Bins| bins[..=codes.tops[0]].iter().sum();
        firsts.map(total).collect()
    }

    /// Leaves those of the rows that `part` lacks.
    pub fn subtract(&mut self, part: &Self, codes: &Codes) {
        self.combine(part, codes, |a, b| a - b);
    }

    fn combine(&mut self, other: &Self, codes: &Codes, operation: impl Fn(Pair, Pair) -> Pair) {
        let tops = codes.tops[..codes.numeric].iter().cycle();
        for ((ours, theirs), &top) in self.0.iter_mut().zip(&other.0).zip(tops) {
            for (ours, &theirs) in ours[..=top].iter_mut().zip(theirs) {
                *ours = operation(*ours, theirs);
            }
        }
    }
}

fn accumulate(histograms: &mut [Bins], codes: &Codes, pairs: &[Pair], rows: &[u32]) {
    /// Rows that are fetched together, and features whose bins fit in the first cache.
    const BATCH: usize = 512;
    const GROUP: usize = 16;
    let (mut cells, mut batch_pairs) = ([[0; GROUP]; BATCH], [0; BATCH]);
    for rows in rows.chunks(BATCH) {
        for (pair, &row) in batch_pairs.iter_mut().zip(rows) {
            *pair = pairs[row as usize];
        }
        for (block, group) in histograms.chunks_mut(GROUP).enumerate() {
            for (cells, &row) in cells.iter_mut().zip(rows) {
                *cells = *codes.block(row, block);
            }
            let (fours, rest) = group.as_chunks_mut::<4>();
            let first_of_rest = 4 * fours.len();
            for (at, four) in fours.iter_mut().enumerate() {
                for (cells, &pair) in cells[..rows.len()].iter().zip(&batch_pairs) {
                    for (bins, &code) in four.iter_mut().zip(&cells.as_chunks::<4>().0[at]) {
                        bins[usize::from(code)] += pair;
                    }
                }
            }
            for (at, bins) in rest.iter_mut().enumerate() {
                for (cells, &pair) in cells[..rows.len()].iter().zip(&batch_pairs) {
                    bins[usize::from(cells[first_of_rest + at])] += pair;
                }
            }
        }
    }
}

pub fn search(
    grower: &Grower,
    node: &Node,
    histograms: &Histograms,
    random: &mut Random,
) -> Option<Split> {
    let (codes, mut best) = (grower.codes, None::<Split>);
    let (mut gradients, mut hessians, mut gains) = ([0; 256], [0; 256], [0f32; 256]);
    for feature in 0..codes.numeric {
        if random.uniform() >= grower.growth.column_share {
            continue;
        }
        let of_channels = || histograms.0[feature..].iter().step_by(codes.numeric);
        let (top, has_gaps) = (codes.tops[feature], of_channels().any(|bins| bins[0] != 0));
        // Missing cells go left from bin 0, and right from bin 1.
        for low in 0..=usize::from(has_gaps) {
            let gains = &mut gains[low..top];
            gains.fill(0.0);
            for ((channel, &total), bins) in
                grower.channels.iter().zip(node.totals).zip(of_channels())
            {
                let mut left = 0;
                for ((g, h), bin) in gradients.iter_mut().zip(&mut hessians).zip(&bins[low..top]) {
                    left += bin;
                    (*g, *h) = halves(left);
                }
                vectorized!(_isa => for ((gain, &g), &h) in gains.iter_mut().zip(&gradients).zip(&hessians) {
                    *gain += channel.split_gain((g, h), halves(total));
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
