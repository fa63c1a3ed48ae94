//! What is known of a node before its split is searched for.

use super::histograms::Histograms;
use crate::trees::binning::Codes;
use crate::trees::objective::{Channel, Pair};

/// Over a node's rows.
pub struct Sums<'a> {
    /// For each channel.
    pub totals: Vec<Pair>,
    /// Random cuts need none.
    pub numbers: Option<Histograms<'a>>,
    pub categories: Histograms<'a>,
}

impl<'a> Sums<'a> {
    pub fn new(codes: &'a Codes, channels: &[Channel], rows: &[u32], has_best_cuts: bool) -> Self {
        let tops = codes.tops.split_at(codes.numeric);
        let numbers =
            has_best_cuts.then(|| Histograms::new(&codes.bundles, tops.0, channels, rows));
        let categories = Histograms::new(&codes.category_bundles, tops.1, channels, rows);
        let total = |channel: &Channel| rows.iter().map(|&row| channel.pairs[row as usize]).sum();
        let totals = (categories.totals().or_else(|| numbers.as_ref()?.totals()))
            .unwrap_or_else(|| channels.iter().map(total).collect());
        Self {
            totals,
            numbers,
            categories,
        }
    }

    /// Those of the rows that `part` lacks.
    pub fn without(mut self, part: &Self) -> Self {
        (self.totals.iter_mut().zip(&part.totals)).for_each(|(total, part)| *total -= part);
        if let (Some(all), Some(part)) = (&mut self.numbers, &part.numbers) {
            all.subtract(part);
        }
        self.categories.subtract(&part.categories);
        self
    }
}
