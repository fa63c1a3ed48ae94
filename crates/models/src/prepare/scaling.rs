//! Imputing, indicators for categories, and standardising.

use super::summary::{Summary, summarise};
use crate::data::{Column, Dataset};

/// What becomes of each column of the data, as learned from training rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Scaling(pub Vec<Encoding>);

#[derive(Clone, Debug, PartialEq)]
pub enum Encoding {
    /// One feature; a missing cell takes the mean.
    Number { mean: f64, scale: Scale },
    /// A feature for each category of the training rows. The others get none, or test rows would
    /// change the number of features.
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
                shares,
            } = summary;
            if column.labels().is_none() {
                let scale = Scale::new(mean, deviation, standardize);
                return Encoding::Number { mean, scale };
            }
            let seen = shares
                .into_iter()
                .enumerate()
                .filter(|&(_, share)| share > 0.0);
            let scale = |p: f64| Scale::new(p, (p * (1.0 - p)).sqrt(), standardize);
            Encoding::Indicators(seen.map(|(category, p)| (category, scale(p))).collect())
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
        let width = |encoding: &Encoding| match encoding {
            Encoding::Number { .. } => 1,
            Encoding::Indicators(indicators) => indicators.len(),
        };
        self.0.iter().map(width).sum()
    }

    pub fn fill(&self, row: &[f64], out: &mut [f64]) {
        let mut next = 0;
        for (encoding, &cell) in self.0.iter().zip(row) {
            match encoding {
                Encoding::Number { mean, scale } => {
                    out[next] = scale.apply(if cell.is_nan() { *mean } else { cell });
                    next += 1;
                }
                Encoding::Indicators(indicators) => {
                    for &(category, scale) in indicators {
                        out[next] = scale.apply(f64::from(cell == category as f64));
                        next += 1;
                    }
                }
            }
        }
    }

    /// What each column is multiplied by, if all are numeric.
    pub fn factors(&self) -> Option<Vec<f64>> {
        let factor = |encoding: &Encoding| match encoding {
            Encoding::Number { scale, .. } => Some(scale.factor),
            Encoding::Indicators(_) => None,
        };
        self.0.iter().map(factor).collect()
    }

    /// Whether a value that was read from a file fits these columns.
    pub fn is_sound(&self, columns: &[Column]) -> bool {
        let fits = |(encoding, column): (&Encoding, &Column)| match (encoding, column.labels()) {
            (Encoding::Number { .. }, None) => true,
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
