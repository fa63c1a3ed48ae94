//! The sums of a node's gradients in each bin.

use crate::trees::binning::Codes;
use crate::trees::chunk::CHUNK;
use crate::trees::objective::{Channel, Pair};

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

    /// For each channel.
    pub fn of_feature(&self, feature: usize, codes: &Codes) -> impl Iterator<Item = &Bins> {
        self.0[feature..].iter().step_by(codes.numeric)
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
