//! A node's gradient totals and histograms.

use super::histograms::Histograms;
use crate::trees::binning::{BinnedData, Bundle};
use crate::trees::objective::{Channel, GradPair};

/// Over a node's rows.
pub struct NodeSums {
    /// For each channel.
    pub totals: Vec<GradPair>,
    /// Random cuts need none.
    pub numbers: Option<Histograms>,
    pub categories: Histograms,
}

impl NodeSums {
    /// `numeric` has the features that are to get best cuts.
    pub fn new(
        codes: &BinnedData,
        numeric: Option<&[Bundle]>,
        channels: &[Channel],
        rows: &[u32],
    ) -> Self {
        let histograms = |bundles| Histograms::new(bundles, &codes.max_codes, channels, rows);
        let (numbers, categories) = (numeric.map(histograms), histograms(&codes.category_bundles));
        let total = |channel: &Channel| rows.iter().map(|&row| channel.pairs[row as usize]).sum();
        let totals = (categories.totals().or_else(|| numbers.as_ref()?.totals()))
            .unwrap_or_else(|| channels.iter().map(total).collect());
        Self {
            totals,
            numbers,
            categories,
        }
    }

    /// The sums of the sibling of `part`, by subtraction.
    pub fn without(mut self, part: &Self) -> Self {
        (self.totals.iter_mut().zip(&part.totals)).for_each(|(total, part)| *total -= part);
        if let (Some(all), Some(part)) = (&mut self.numbers, &part.numbers) {
            all.subtract(part);
        }
        self.categories.subtract(&part.categories);
        self
    }
}
