//! The sums of a node's gradients in each bin.

use crate::math::simd::prefetch;
use crate::trees::binning::{BUNDLE, Bundle, PerFeature};
use crate::trees::chunk::{CHUNK, PREFETCH, has_idle_thread};
use crate::trees::objective::{Channel, GradPair};

/// Room for any code, so that none is checked against a bound. The rest keeps the features' first
/// bins, which are the busy ones, out of each other's cache sets.
type Histogram = [GradPair; 256 + 8];

/// For each channel and each feature of some bundles, the sum over a node's rows in each bin.
pub struct Histograms {
    all: Vec<Histogram>,
    /// The highest code of each of those features.
    max_codes: Vec<usize>,
}

impl Histograms {
    /// `max_codes` has the highest code of every feature.
    pub fn new(
        bundles: &[Bundle],
        max_codes: &[usize],
        channels: &[Channel],
        rows: &[u32],
    ) -> Self {
        if rows.len() > CHUNK && !bundles.is_empty() && has_idle_thread() {
            let (a, b) = rows.split_at(rows.len() / 2);
            let part = |rows| Self::new(bundles, max_codes, channels, rows);
            let (mut sum, other) = rayon::join(|| part(a), || part(b));
            sum.combine(&other, |a, b| a + b);
            return sum;
        }
        let features = bundles.iter().flat_map(|bundle| &bundle.features);
        let max_codes = Vec::from_iter(features.map(|&feature| max_codes[feature]));
        let mut all = vec![[0; _]; channels.len() * max_codes.len()];
        for (channel, bins) in channels.iter().zip(all.chunks_mut(max_codes.len().max(1))) {
            accumulate(bins, bundles, &channel.pairs, rows);
        }
        Self { all, max_codes }
    }

    /// For each channel, if there is a feature. Every row is in one of its bins.
    pub fn totals(&self) -> Option<Vec<GradPair>> {
        let totals = || self.of_feature(0).map(|bins| bins.iter().sum()).collect();
        (!self.max_codes.is_empty()).then(totals)
    }

    /// For each channel, the bins of the feature in this place.
    pub fn of_feature(&self, at: usize) -> impl Iterator<Item = &[GradPair]> + Clone {
        let of_channels = self.all[at..].iter().step_by(self.max_codes.len());
        of_channels.map(move |bins| &bins[..=self.max_codes[at]])
    }

    /// Leaves the histograms of the sibling of `part`.
    pub fn subtract(&mut self, part: &Self) {
        self.combine(part, |a, b| a - b);
    }

    fn combine(&mut self, other: &Self, operation: impl Fn(GradPair, GradPair) -> GradPair) {
        let max_codes = self.max_codes.iter().cycle();
        for ((ours, theirs), &max_code) in self.all.iter_mut().zip(&other.all).zip(max_codes) {
            for (ours, &theirs) in ours[..=max_code].iter_mut().zip(theirs) {
                *ours = operation(*ours, theirs);
            }
        }
    }
}

fn accumulate(histograms: &mut [Histogram], bundles: &[Bundle], pairs: &[GradPair], rows: &[u32]) {
    // Rows are fetched together, so that no fetch waits behind an addition to some bin.
    let (mut cells, mut own) = (Vec::new(), Vec::new());
    for rows in rows.chunks(CHUNK) {
        let own = fetch(pairs, rows, &mut own);
        for (histograms, bundle) in histograms.chunks_mut(BUNDLE).zip(bundles) {
            let cells = fetch(&bundle.rows, rows, &mut cells);
            // The bins of eight features fit in the first cache.
            let done = add::<8>(histograms, 0, cells, own);
            let done = add::<4>(histograms, done, cells, own);
            let done = add::<2>(histograms, done, cells, own);
            add::<1>(histograms, done, cells, own);
        }
    }
}

/// The items of `rows`, which ascend. They are copied to `buffer` unless they lie together already.
fn fetch<'a, T: Copy>(all: &'a [T], rows: &[u32], buffer: &'a mut Vec<T>) -> &'a [T] {
    let span = &all[rows[0] as usize..=rows[rows.len() - 1] as usize];
    if span.len() == rows.len() {
        return span;
    }
    buffer.clear();
    buffer.extend(rows.iter().enumerate().map(|(place, &row)| {
        if let Some(&later) = rows.get(place + PREFETCH) {
            prefetch(all, later as usize);
        }
        all[row as usize]
    }));
    buffer
}

/// Adds to the features from `first` on in groups of `N`, and returns the first that is left over.
#[inline(never)]
fn add<const N: usize>(
    histograms: &mut [Histogram],
    mut first: usize,
    cells: &[PerFeature<u8>],
    pairs: &[GradPair],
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
