//! What a model keeps of the distribution of a training column.

use super::bins::ColumnBins;
use super::clustering::Clustering;
use crate::data::{Column, Dataset, Kind, LEAST_ROWS, MinSupport};
use crate::prepare::encode::{Encoders, Lexicon};

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnProfile {
    pub bins: ColumnBins,
    /// The training rows in each bin. Of a large table, those of a sample.
    pub counts: Vec<usize>,
    pub clustering: Clustering,
    /// Its share of what the columns do to the score. `None` if there were too many to try.
    pub reliance: Option<f64>,
}

/// The training rows, and those of them on which numbers and texts are counted.
pub struct ProfiledRows<'a> {
    rows: &'a [usize],
    rule: MinSupport,
    sample: &'a [usize],
    sample_rule: MinSupport,
    /// Whether there are groups or copies.
    has_units: bool,
}

impl<'a> ProfiledRows<'a> {
    pub fn new(data: &Dataset, rows: &'a [usize], sample: &'a [usize]) -> Self {
        Self {
            rows,
            rule: MinSupport::new(data, rows),
            sample,
            sample_rule: MinSupport::new(data, sample),
            has_units: data.split_groups().is_some() || data.copies.is_some(),
        }
    }

    /// `column` is as in training, with a `cell` for each row. `stored` is the model's input `at`.
    pub fn profile(
        &self,
        (column, cell): (&Column, &dyn Fn(usize) -> f64),
        (at, stored): (usize, &Column),
        encoders: &Encoders,
    ) -> ColumnProfile {
        let position = |&row: &usize| Some(cell(row)).filter(|v| !v.is_nan()).map(|v| v as usize);
        let (bins, of_rows): (_, Vec<usize>) = match &column.kind {
            Kind::Number | Kind::Date => {
                let values = Vec::from_iter(self.sample.iter().map(|&row| cell(row)));
                let bins = ColumnBins::of_numbers(&values, &self.sample_rule);
                let of_rows = values.iter().map(|&value| bins.of_number(value)).collect();
                (bins, of_rows)
            }
            Kind::Text(texts) => {
                let bins = ColumnBins::Words;
                let of_text = |k: usize| bins.of_label("", || encoders.knows(at, &texts[k]));
                let of_row = |row| position(row).map_or(bins.missing(), of_text);
                let of_rows = self.sample.iter().map(of_row).collect();
                (bins, of_rows)
            }
            Kind::Category(labels) => {
                let of_rows = Vec::from_iter(self.rows.iter().map(position));
                let supports = self.rule.count(labels.len(), of_rows.iter().copied());
                let bins = ColumnBins::of_labels(labels, &supports, &self.rule, self.rows.len());
                let listed = Lexicon::new(stored.labels().unwrap_or_default().to_vec());
                let units = self.units(labels.len(), &of_rows);
                // A row stands for a new one, so its own unit does not count towards its label.
                let is_known = |k: usize| {
                    units[k] != LEAST_ROWS
                        && match stored.kind {
                            Kind::Category(_) => listed.position(&labels[k]).is_some(),
                            _ => encoders.knows_label(at, &labels[k]),
                        }
                };
                let of_label = |k: usize| bins.of_label(&labels[k], || is_known(k));
                let of_labels = Vec::from_iter((0..labels.len()).map(of_label));
                let of_row = |label: Option<usize>| label.map_or(bins.missing(), |k| of_labels[k]);
                let of_rows = of_rows.into_iter().map(of_row).collect();
                (bins, of_rows)
            }
        };
        let mut counts = vec![0; bins.count()];
        of_rows.iter().for_each(|&bin| counts[bin] += 1);
        let rule = match column.kind {
            Kind::Category(_) => &self.rule,
            _ => &self.sample_rule,
        };
        ColumnProfile {
            bins,
            counts,
            clustering: match self.has_units {
                true => Clustering::of(&rule.units, &of_rows),
                false => Clustering::default(),
            },
            reliance: None,
        }
    }

    /// How many units have each label.
    fn units(&self, labels: usize, of_rows: &[Option<usize>]) -> Vec<usize> {
        let pairs = of_rows.iter().zip(&self.rule.units);
        let pairs = pairs.filter_map(|(label, &unit)| Some(((*label)?, unit)));
        let mut units = vec![0; labels];
        (rustc_hash::FxHashSet::from_iter(pairs).into_iter()).for_each(|pair| units[pair.0] += 1);
        units
    }
}

impl ColumnProfile {
    pub fn rows(&self) -> f64 {
        self.counts.iter().map(|&count| count as f64).sum()
    }

    /// Whether a value that was read from a file can count this column's cells.
    pub fn validate(&self, column: &Column) -> bool {
        let is_of_labels = matches!(self.bins, ColumnBins::Labels(_) | ColumnBins::Words);
        self.counts.len() == self.bins.count()
            && self.rows() > 0.0
            && self.clustering.validate()
            && is_of_labels == column.labels().is_some()
    }
}
