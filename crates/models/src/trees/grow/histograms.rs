//! The sums of a node's gradients in each bin.

use crate::trees::binning::{BLOCK, Block, Codes};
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
        const SHARE: usize = 8 * CHUNK;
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
    /// Rows that are fetched together. No fetch then waits behind an addition to some bin.
    const BATCH: usize = 1024;
    let (mut cells, mut own) = ([[0; BLOCK]; BATCH], [0; BATCH]);
    for rows in rows.chunks(BATCH) {
        let own = fetch(pairs, rows, &mut own);
        for (histograms, block) in histograms.chunks_mut(BLOCK).zip(&codes.blocks) {
            let cells = fetch(block, rows, &mut cells);
            // The bins of eight features fit in the first cache.
            let done = add::<8>(histograms, 0, cells, own);
            let done = add::<2>(histograms, done, cells, own);
            add::<1>(histograms, done, cells, own);
        }
    }
}

/// The items of `rows`, which ascend. They are copied to `room` unless they lie together already.
fn fetch<'a, T: Copy>(all: &'a [T], rows: &[u32], room: &'a mut [T]) -> &'a [T] {
    let span = &all[rows[0] as usize..=rows[rows.len() - 1] as usize];
    if span.len() == rows.len() {
        return span;
    }
    (room.iter_mut().zip(rows)).for_each(|(item, &row)| *item = all[row as usize]);
    &room[..rows.len()]
}

/// Adds to the features from `first` on in groups of `N`, and returns the first that is left over.
#[inline(never)]
fn add<const N: usize>(
    histograms: &mut [Bins],
    mut first: usize,
    cells: &[Block<u8>],
    pairs: &[Pair],
) -> usize {
    for group in histograms[first..].as_chunks_mut::<N>().0 {
        for (cells, &pair) in cells.iter().zip(pairs) {
            for (bins, &code) in group.iter_mut().zip(&cells[first..first + N]) {
                bins[usize::from(code)] += pair;
            }
        }
        first += N;
    }
    first
}
