//! The sums of a node's gradients in each bin.

use crate::math::simd::prefetch;
use crate::trees::binning::{BLOCK, Block, Bundle};
use crate::trees::chunk::{AHEAD, CHUNK, could_use_help};
use crate::trees::objective::{Channel, Pair};

/// Room for any code, so that none is checked against a bound. The rest keeps the features' first
/// bins, which are the busy ones, out of each other's cache sets.
type Bins = [Pair; 256 + 8];

/// For each channel and each feature of some bundles, the sum over a node's rows in each bin.
pub struct Histograms {
    all: Vec<Bins>,
    /// The highest code of each of those features.
    tops: Vec<usize>,
}

impl Histograms {
    /// `tops` has the highest code of every feature.
    pub fn new(bundles: &[Bundle], tops: &[usize], channels: &[Channel], rows: &[u32]) -> Self {
        if rows.len() > CHUNK && !bundles.is_empty() && could_use_help() {
            let (a, b) = rows.split_at(rows.len() / 2);
            let part = |rows| Self::new(bundles, tops, channels, rows);
            let (mut sum, other) = rayon::join(|| part(a), || part(b));
            sum.combine(&other, |a, b| a + b);
            return sum;
        }
        let features = bundles.iter().flat_map(|bundle| &bundle.features);
        let tops = Vec::from_iter(features.map(|&feature| tops[feature]));
        let mut all = vec![[0; _]; channels.len() * tops.len()];
        for (channel, bins) in channels.iter().zip(all.chunks_mut(tops.len().max(1))) {
            accumulate(bins, bundles, &channel.pairs, rows);
        }
        Self { all, tops }
    }

    /// For each channel, if there is a feature. Every row is in one of its bins.
    pub fn totals(&self) -> Option<Vec<Pair>> {
        let totals = || self.of_feature(0).map(|bins| bins.iter().sum()).collect();
        (!self.tops.is_empty()).then(totals)
    }

    /// For each channel, the bins of the feature in this place.
    pub fn of_feature(&self, at: usize) -> impl Iterator<Item = &[Pair]> + Clone {
        let of_channels = self.all[at..].iter().step_by(self.tops.len());
        of_channels.map(move |bins| &bins[..=self.tops[at]])
    }

    /// Leaves those of the rows that `part` lacks.
    pub fn subtract(&mut self, part: &Self) {
        self.combine(part, |a, b| a - b);
    }

    fn combine(&mut self, other: &Self, operation: impl Fn(Pair, Pair) -> Pair) {
        let tops = self.tops.iter().cycle();
        for ((ours, theirs), &top) in self.all.iter_mut().zip(&other.all).zip(tops) {
            for (ours, &theirs) in ours[..=top].iter_mut().zip(theirs) {
                *ours = operation(*ours, theirs);
            }
        }
    }
}

fn accumulate(histograms: &mut [Bins], bundles: &[Bundle], pairs: &[Pair], rows: &[u32]) {
    // Rows are fetched together, so that no fetch waits behind an addition to some bin.
    let (mut cells, mut own) = (Vec::new(), Vec::new());
    for rows in rows.chunks(CHUNK) {
        let own = fetch(pairs, rows, &mut own);
        for (histograms, bundle) in histograms.chunks_mut(BLOCK).zip(bundles) {
            let cells = fetch(&bundle.rows, rows, &mut cells);
            // The bins of eight features fit in the first cache.
            let done = add::<8>(histograms, 0, cells, own);
            let done = add::<4>(histograms, done, cells, own);
            let done = add::<2>(histograms, done, cells, own);
            add::<1>(histograms, done, cells, own);
        }
    }
}

/// The items of `rows`, which ascend. They are copied to `room` unless they lie together already.
fn fetch<'a, T: Copy>(all: &'a [T], rows: &[u32], room: &'a mut Vec<T>) -> &'a [T] {
    let span = &all[rows[0] as usize..=rows[rows.len() - 1] as usize];
    if span.len() == rows.len() {
        return span;
    }
    room.clear();
    room.extend(rows.iter().enumerate().map(|(place, &row)| {
        if let Some(&later) = rows.get(place + AHEAD) {
            prefetch(all, later as usize);
        }
        all[row as usize]
    }));
    room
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
