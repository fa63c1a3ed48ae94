//! The piecewise-linear encoding of features: clipped values, and the bins that cut each into
//! pieces.
//!
//! Every number here comes from means of many rows, so none gives a training cell away.

use crate::math::strip::{Singles, Strip, Wide};

/// A value approaches this many spreads from its centre, and never passes it.
const CLIP: f64 = 3.0;
/// The fewest rows in a mean that places an edge.
const FEWEST_ROWS: usize = 10;
/// Edges are rounded to multiples of this, which also merges those that all but coincide.
const EDGE_STEP: f64 = 1.0 / 256.0;
/// The bins are fitted to at most this many rows, and this many cells.
const SAMPLED_ROWS: usize = 10_000;
const SAMPLED_CELLS: usize = 4_000_000;

/// Writes the features of a row.
pub type Fill<'a> = &'a dyn Fn(usize, &mut [f64]);

#[derive(Clone, Debug, PartialEq)]
pub struct PiecewiseLinear {
    pub(crate) features: Vec<FeatureBins>,
    /// If not, features pass as they are.
    pub(crate) is_bounded: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FeatureBins {
    pub(crate) centre: f64,
    pub(crate) spread: f64,
    /// Ascending, among the bounded values. A piece rises between each two, and is flat outside.
    pub(crate) edges: Vec<f32>,
}

/// The bounded values of all rows, row-major.
pub struct BoundedRows {
    pub cells: Vec<f32>,
    pub rows: usize,
}

impl PiecewiseLinear {
    pub fn identity(width: usize) -> Self {
        Self {
            features: vec![FeatureBins::PLAIN; width],
            is_bounded: false,
        }
    }

    /// With up to `pieces` pieces for each feature, as the first `rows` rows place them.
    pub fn fit(fill: Fill, rows: usize, width: usize, pieces: usize) -> Self {
        let sampled = (SAMPLED_CELLS / width.max(1))
            .clamp(100, SAMPLED_ROWS)
            .min(rows);
        let (mut columns, mut row) = (vec![Vec::with_capacity(sampled); width], vec![0.0; width]);
        for at in 0..sampled {
            // Steps of the golden ratio cover the rows evenly, and follow no period of theirs.
            let place = (at as f64 * 0.618_033_988_749_895).fract() * rows as f64;
            fill(if sampled == rows { at } else { place as usize }, &mut row);
            (columns.iter_mut().zip(&row)).for_each(|(column, &cell)| column.push(cell));
        }
        Self {
            features: Vec::from_iter(
                columns
                    .into_iter()
                    .map(|cells| FeatureBins::fit(cells, pieces)),
            ),
            is_bounded: true,
        }
    }

    pub fn values(&self, fill: Fill, rows: usize) -> BoundedRows {
        let mut row = vec![0.0; self.features.len()];
        let mut cells = Vec::with_capacity(rows * row.len());
        for at in 0..rows {
            fill(at, &mut row);
            let pairs = self.features.iter().zip(&row);
            match self.is_bounded {
                true => cells.extend(pairs.map(|(bins, &cell)| bins.bounded(cell) as f32)),
                false => cells.extend(row.iter().map(|&cell| cell as f32)),
            }
        }
        BoundedRows { cells, rows }
    }

    pub(super) fn validate(&self) -> bool {
        let ascends =
            |bins: &FeatureBins| bins.edges.is_sorted_by(|a, b| b - a >= EDGE_STEP as f32);
        (self.features.iter()).all(|bins| bins.spread > 0.0 && ascends(bins))
    }
}

impl FeatureBins {
    const PLAIN: Self = Self {
        centre: 0.0,
        spread: 1.0,
        edges: Vec::new(),
    };

    /// One piece would only repeat the value, so a feature has none or several.
    fn fit(mut cells: Vec<f64>, pieces: usize) -> Self {
        cells.sort_unstable_by(f64::total_cmp);
        let distinct = cells.chunk_by(|a, b| a == b).count();
        if distinct < 2 || cells.len() < 2 * FEWEST_ROWS {
            return Self::PLAIN;
        }
        // The bulk sets the scale, whatever the tails do.
        let eighths = means(&cells, 8.min(cells.len() / FEWEST_ROWS));
        let eighth = |at: usize| eighths[at * eighths.len() / 8];
        let [low, centre, high] = [1, 3, 5].map(|at| eighth(at).midpoint(eighth(at + 1)));
        let mut bins = Self {
            centre,
            spread: high - low,
            edges: Vec::new(),
        };
        // With two values, or one that most rows have, the distance to the others sets the scale.
        let base = cells[cells.len() / 2];
        let gaps = cells.iter().map(|cell| (cell - base).abs());
        let mut gaps = Vec::from_iter(gaps.filter(|&gap| gap > 0.0));
        if distinct == 2 || 3 * gaps.len() < cells.len() {
            let middle = gaps.len() / 2;
            let typical = *gaps.select_nth_unstable_by(middle, f64::total_cmp).1;
            bins.spread = ((2.0 * typical.log2()).round() / 2.0).exp2();
        }
        if !(bins.spread.is_normal() && centre.is_finite()) {
            return Self::PLAIN;
        }
        if distinct > 2 && pieces > 1 {
            cells
                .iter_mut()
                .for_each(|cell| *cell = bins.bounded(*cell));
            let edges = means(&cells, (pieces + 1).min(cells.len() / FEWEST_ROWS));
            bins.edges = Vec::from_iter(
                edges
                    .iter()
                    .map(|edge| ((edge / EDGE_STEP).round() * EDGE_STEP) as f32),
            );
            bins.edges.dedup();
            if bins.edges.len() < 3 {
                bins.edges.clear();
            }
        }
        bins
    }

    /// The smooth clipping of RealMLP.
    fn bounded(&self, cell: f64) -> f64 {
        let z = ((cell - self.centre) / self.spread).clamp(-1e9, 1e9);
        z / (1.0 + (z / CLIP).powi(2)).sqrt()
    }

    pub(super) fn pieces(&self) -> usize {
        self.edges.len().saturating_sub(1)
    }

    /// Writes `value`, and then how far it is through each bin, from -1/2 to 1/2.
    #[inline(always)]
    pub(super) fn expand<I: Singles>(&self, value: Wide<I>, out: &mut [Strip]) {
        out[0] = value.strip();
        for (piece, bin) in out[1..].iter_mut().zip(self.edges.windows(2)) {
            let through = (value - (bin[0] + bin[1]) / 2.0) * (bin[1] - bin[0]).recip();
            *piece = through.clamp(-0.5, 0.5).strip();
        }
    }
}

/// Of each of `count` runs of about equal length. Equal cells have that very value as their mean.
fn means(sorted: &[f64], count: usize) -> Vec<f64> {
    let mean = |at: usize| {
        let run = &sorted[at * sorted.len() / count..(at + 1) * sorted.len() / count];
        run[0]
            + run
                .iter()
                .map(|cell| (cell - run[0]) / run.len() as f64)
                .sum::<f64>()
    };
    (0..count).map(mean).collect()
}
