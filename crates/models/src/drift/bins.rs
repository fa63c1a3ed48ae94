//! The bins in which a column's cells are counted. They hold no rare value.

use crate::data::{MinSupport, Support};
use crate::prepare::encode::Lexicon;
use crate::trees::edge;

const BINS: usize = 10;
/// A label has a bin of its own if one in this many rows has it.
const RAREST_LABEL: usize = 25;

/// After its own bins, every column has one for unseen cells and one for missing cells.
#[derive(Clone, Debug, PartialEq)]
pub enum ColumnBins {
    /// Below `low`, up to each of `edges`, up to `high`, and above it.
    Numbers {
        low: f64,
        edges: Vec<f64>,
        high: f64,
    },
    /// Each common label, and then all the others that the model knows.
    Labels(Lexicon),
    /// Texts of which the model knows some words.
    Words,
    /// Numbers, where too few training rows had one for any to be stored.
    Filled,
}

impl ColumnBins {
    /// Bins of about equal size. `values` has a cell for each row of `rule`.
    pub(super) fn of_numbers(values: &[f64], rule: &MinSupport) -> Self {
        let mut distinct = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
        let mut left = distinct.len();
        distinct.sort_unstable_by(f64::total_cmp);
        distinct.dedup();
        let position = |value: &f64| {
            (!value.is_nan()).then(|| distinct.partition_point(|other| other < value))
        };
        let supports = rule.count(distinct.len(), values.iter().map(position));
        // The first of these values at which enough units have been passed.
        let first_common = |mut order: &mut dyn Iterator<Item = usize>| {
            let mut passed = Support::default();
            Iterator::find(&mut order, |&at| {
                passed.merge(&supports[at]);
                rule.allows(&passed)
            })
        };
        let all = 0..distinct.len();
        let ends = first_common(&mut all.clone()).zip(first_common(&mut all.rev()));
        let Some((first, last)) = ends.filter(|(first, last)| first <= last) else {
            return Self::Filled;
        };
        let (mut edges, mut held) = (Vec::new(), Support::default());
        for at in 0..last {
            held.merge(&supports[at]);
            let free = BINS - edges.len();
            if free > 1
                && held.rows.max(supports[at + 1].rows) * free >= left
                && rule.allows(&held)
                && let Some(edge) = edge(distinct[at], distinct[at + 1])
            {
                edges.push(edge);
                left -= std::mem::take(&mut held).rows;
            }
        }
        let [low, high] = rounded_outwards(distinct[first], distinct[last]);
        Self::Numbers { low, edges, high }
    }

    /// `supports` has one for each of `labels`, among so many `rows`.
    pub(super) fn of_labels(
        labels: &[String],
        supports: &[Support],
        rule: &MinSupport,
        rows: usize,
    ) -> Self {
        let is_common = |support: &Support| {
            support.rows * RAREST_LABEL >= rows && rule.allows_label(support, labels.len())
        };
        let common = labels.iter().zip(supports).filter(|one| is_common(one.1));
        Self::Labels(Lexicon::new(common.map(|one| one.0.clone()).collect()))
    }

    /// The position of the bin of unseen cells.
    pub fn unseen(&self) -> usize {
        match self {
            Self::Numbers { edges, .. } => edges.len() + 3,
            Self::Labels(common) => common.count() + 1,
            Self::Words | Self::Filled => 1,
        }
    }

    pub fn missing(&self) -> usize {
        self.unseen() + 1
    }

    pub(super) fn count(&self) -> usize {
        self.missing() + 1
    }

    pub(super) fn of_number(&self, value: f64) -> usize {
        match self {
            _ if value.is_nan() => self.missing(),
            Self::Numbers { low, .. } if value < *low => 0,
            Self::Numbers { edges, high, .. } if value > *high => edges.len() + 2,
            Self::Numbers { edges, .. } => 1 + edges.partition_point(|&edge| edge < value),
            _ => 0,
        }
    }

    /// `is_known` is asked only of a label without a bin of its own.
    pub(super) fn of_label(&self, label: &str, is_known: impl FnOnce() -> bool) -> usize {
        match self {
            Self::Labels(common) if let Some(own) = common.position_of_label(label) => own as usize,
            _ => self.unseen() - usize::from(is_known()),
        }
    }
}

/// To multiples of a round step of about a tenth of their distance, so that neither is a cell.
fn rounded_outwards(low: f64, high: f64) -> [f64; 2] {
    let spread = if high > low { high - low } else { high.abs() };
    let exponent = (spread / 10.0).log10().floor();
    let unit = libm::exp10(exponent);
    let multiple = [5.0, 2.0].into_iter().find(|k| k * unit <= spread / 10.0);
    let multiple = multiple.unwrap_or(1.0);
    let step = multiple * unit;
    // Dividing by 10 gives 0.3, where multiplying by 0.1 does not.
    let value = |steps: f64| match exponent < 0.0 {
        true => steps * multiple / libm::exp10(-exponent),
        false => steps * step,
    };
    // With a margin, as another file may hold the same numbers in single precision.
    let margin = 1e-6 * spread;
    let end = |number: f64, margin: f64, round: fn(f64) -> f64| match number.fract() == 0.0 {
        true => value(round(number / step)),
        false => value(round((number + margin) / step)),
    };
    let ends = [end(low, -margin, f64::floor), end(high, margin, f64::ceil)];
    match ends.iter().all(|end| end.is_finite()) {
        true => [ends[0].min(low), ends[1].max(high)],
        false => [0.0, 0.0],
    }
}
