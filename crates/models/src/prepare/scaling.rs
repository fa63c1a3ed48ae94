//! Imputing, indicators for categories, and standardising.

use super::summary::{Summary, summarise};
use crate::data::{Column, Dataset, FEW_LABELS};

/// A column gets a flag for its missing cells if so many rows have one, and so many do not.
const FLAGGED_ROWS: f64 = 10.0;
/// In a high-cardinality column, a label gets an indicator if it has this share of the rows. So the
/// indicators fade out as the labels grow in number.
const LEAST_SHARE: f64 = 1.0 / (1.5 * FEW_LABELS as f64);

/// What becomes of each column of the data, as learned from training rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Scaling(pub Vec<Encoding>);

#[derive(Clone, Debug, PartialEq)]
pub enum Encoding {
    /// One feature; a missing cell takes the mean.
    Number { mean: f64, scale: Scale },
    /// The same, and a feature that says whether the cell is missing.
    Flagged {
        mean: f64,
        scale: Scale,
        flag: Scale,
    },
    /// A feature for each category of the training rows. Unseen ones get none, or test rows would
    /// change the number of features. Of a high-cardinality column only the common ones get one: its
    /// derived columns represent the rest.
    Indicators(Vec<(usize, Scale)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub centre: f64,
    pub factor: f64,
}

impl Scale {
    fn new(mean: f64, deviation: f64, standardize: bool) -> Self {
        let (centre, factor) = match standardize {
            true if deviation.is_normal() => (mean, deviation.recip()),
            true => (mean, 0.0),
            false => (0.0, 1.0),
        };
        Self { centre, factor }
    }

    fn apply(self, value: f64) -> f64 {
        (value - self.centre) * self.factor
    }
}

impl Scaling {
    pub fn fit(data: &Dataset, rows: &[usize], standardize: bool) -> Self {
        let encode = |(column, summary): (&Column, Summary)| {
            let Summary {
                mean,
                deviation,
                gaps,
                shares,
            } = summary;
            let of_share = |p: f64| Scale::new(p, (p * (1.0 - p)).sqrt(), standardize);
            if column.labels().is_none() {
                let scale = Scale::new(mean, deviation, standardize);
                return match (gaps.min(1.0 - gaps) * rows.len() as f64).round() >= FLAGGED_ROWS {
                    true => Encoding::Flagged {
                        mean,
                        scale,
                        flag: of_share(gaps),
                    },
                    false => Encoding::Number { mean, scale },
                };
            }
            let seen = shares
                .iter()
                .copied()
                .enumerate()
                .filter(|&(_, share)| share > 0.0);
            let mut indicators: Vec<_> =
                seen.map(|(category, p)| (category, of_share(p))).collect();
            if indicators.len() > FEW_LABELS {
                indicators.retain(|&(category, _)| shares[category] >= LEAST_SHARE);
            }
            Encoding::Indicators(indicators)
        };
        Self(
            data.frame
                .columns
                .iter()
                .zip(summarise(data, rows))
                .map(encode)
                .collect(),
        )
    }

    pub fn width(&self) -> usize {
        self.widths().sum()
    }

    /// The features of each column.
    pub fn widths(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|encoding| match encoding {
            Encoding::Number { .. } => 1,
            Encoding::Flagged { .. } => 2,
            Encoding::Indicators(indicators) => indicators.len(),
        })
    }

    /// The standardised columns of categories in which too few of so many `rows` set no indicator
    /// for a learner to know what that means.
    pub fn complete_categories(&self, rows: usize) -> Vec<usize> {
        let is_complete = |&at: &usize| match &self.0[at] {
            Encoding::Indicators(indicators) => {
                let share: f64 = indicators.iter().map(|(_, scale)| scale.centre).sum();
                share > 0.0 && ((1.0 - share) * rows as f64).round() < FLAGGED_ROWS
            }
            _ => false,
        };
        (0..self.0.len()).filter(is_complete).collect()
    }

    /// In the `imputed` columns, a missing category takes the mean of each indicator.
    pub fn fill(&self, row: &[f64], imputed: &[usize], out: &mut [f64]) {
        let mut next = 0;
        for (column, &cell) in row.iter().enumerate() {
            next += self.fill_column(column, cell, imputed, &mut out[next..]);
        }
    }

    /// Writes one column's features at the start of `out`, and gives their number.
    #[inline(always)]
    pub fn fill_column(
        &self,
        column: usize,
        cell: f64,
        imputed: &[usize],
        out: &mut [f64],
    ) -> usize {
        match &self.0[column] {
            Encoding::Number { mean, scale } => {
                out[0] = scale.apply(if cell.is_nan() { *mean } else { cell });
                1
            }
            Encoding::Flagged { mean, scale, flag } => {
                out[0] = scale.apply(if cell.is_nan() { *mean } else { cell });
                out[1] = flag.apply(f64::from(cell.is_nan()));
                2
            }
            Encoding::Indicators(all)
                if cell.is_nan() && imputed.binary_search(&column).is_ok() =>
            {
                out[..all.len()].fill(0.0);
                all.len()
            }
            Encoding::Indicators(indicators) => {
                for (out, &(category, scale)) in out.iter_mut().zip(indicators) {
                    *out = scale.apply(f64::from(cell == category as f64));
                }
                indicators.len()
            }
        }
    }

    /// What each column is multiplied by, if all are numeric.
    pub fn factors(&self) -> Option<Vec<f64>> {
        let factor = |encoding: &Encoding| match encoding {
            Encoding::Number { scale, .. } => Some(scale.factor),
            Encoding::Flagged { .. } | Encoding::Indicators(_) => None,
        };
        self.0.iter().map(factor).collect()
    }

    /// Whether a value that was read from a file fits these columns.
    pub fn validate(&self, columns: &[Column]) -> bool {
        let fits = |(encoding, column): (&Encoding, &Column)| match (encoding, column.labels()) {
            (Encoding::Number { .. } | Encoding::Flagged { .. }, None) => true,
            (Encoding::Indicators(indicators), Some(labels)) => {
                indicators.is_sorted_by(|a, b| a.0 < b.0)
                    && indicators.last().is_none_or(|last| last.0 < labels.len())
            }
            _ => false,
        };
        columns.len() == self.0.len() && self.0.iter().zip(columns).all(fits)
    }

    /// A name for each feature, such as `age` or `safety=high`. `None` if these are not the
    /// columns that it was fitted to.
    pub fn names(&self, columns: &[Column]) -> Option<Vec<String>> {
        let mut names = Vec::new();
        for (encoding, column) in self.0.iter().zip(columns) {
            match (encoding, column.labels()) {
                (Encoding::Number { .. }, None) => names.push(column.name.clone()),
                (Encoding::Flagged { .. }, None) => {
                    names.extend([column.name.clone(), format!("{}=missing", column.name)]);
                }
                (Encoding::Indicators(indicators), Some(categories)) => {
                    for &(category, _) in indicators {
                        names.push(format!("{}={}", column.name, categories.get(category)?));
                    }
                }
                _ => return None,
            }
        }
        (columns.len() == self.0.len()).then_some(names)
    }
}
