//! Conformal calibration: how far the truth lay from out-of-fold predictions.

use serde::{Deserialize, Serialize};

/// Each stored quantile is the mean of at least this many rows, so that it gives away none.
const FEWEST_IN_A_BAND: usize = 3;
/// A band holds at most one in this many of all rows.
const BANDS: usize = 100;
/// And at most one in this many of the rows above it, since high coverages are those asked for.
const BANDS_ABOVE: usize = 5;
/// The tolerance within which coverages are equal.
const ROUNDING: f64 = 1e-9;

/// The quantiles of [nonconformity scores](super::Prediction::nonconformity).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// How many rows were scored.
    pub rows: usize,
    /// A coverage, and the score that gives it. Both ascend.
    pub quantiles: Vec<(f64, f64)>,
    /// The same within each true rank. Empty for a real target, and in an older model.
    pub by_rank: Vec<Calibration>,
}

impl Calibration {
    /// From each row's score and weight. A new row scores at most the i-th smallest of n with the
    /// chance i / (n + 1).
    pub fn of(mut scored: Vec<(f64, f64)>) -> Self {
        scored.sort_by(|a, b| a.0.total_cmp(&b.0));
        let rows = scored.len();
        let heaviest = scored.iter().fold(0.0, |most, row| row.1.max(most));
        let total: f64 = scored.iter().map(|row| row.1 / heaviest).sum();
        let mut below = 0.0;
        for (_, weight) in &mut scored {
            below += *weight / heaviest;
            *weight = below / (total + total / rows as f64);
        }
        let (mut quantiles, mut rest) = (Vec::new(), &scored[..]);
        while rest.len() >= FEWEST_IN_A_BAND {
            let size = (rows / BANDS).min((rows - rest.len()) / BANDS_ABOVE);
            let (lower, band) =
                rest.split_at(rest.len() - size.clamp(FEWEST_IN_A_BAND, rest.len()));
            // From the first, so that a band of equal scores keeps that very score.
            let mean = |of: fn(&(f64, f64)) -> f64| {
                let rises = band.iter().map(|row| of(row) - of(&band[0]));
                of(&band[0]) + rises.map(|rise| rise / band.len() as f64).sum::<f64>()
            };
            quantiles.push((mean(|row| row.1), mean(|row| row.0)));
            rest = lower;
        }
        quantiles.reverse();
        Self {
            rows,
            quantiles,
            by_rank: Vec::new(),
        }
    }

    /// The score that this share of new rows stays within. `None` if too few rows were scored.
    pub fn limit(&self, coverage: f64) -> Option<f64> {
        let above = (self.quantiles).partition_point(|&(reached, _)| reached + ROUNDING < coverage);
        let (to, high) = *self.quantiles.get(above)?;
        let (from, low) = (above.checked_sub(1)).map_or((0.0, 0.0), |at| self.quantiles[at]);
        Some(low + (high - low) * ((coverage - from) / (to - from)).min(1.0))
    }

    /// For each rank, the score that this share of its new rows stays within. A rank may have few
    /// rows, so its coverage is raised by one standard error. With too few, it has no limit.
    pub fn limits_by_rank(&self, coverage: f64) -> Vec<f64> {
        let limit = |rank: &Self| {
            let error = (coverage * (1.0 - coverage) / rank.rows as f64).sqrt();
            rank.limit(coverage + error).unwrap_or(f64::INFINITY)
        };
        self.by_rank.iter().map(limit).collect()
    }

    /// The highest coverage that has a limit, or 0.
    pub fn max_coverage(&self) -> f64 {
        self.quantiles.last().map_or(0.0, |last| last.0) + ROUNDING
    }

    /// How many rows of equal weight reach `coverage`.
    pub fn rows_needed(coverage: f64) -> usize {
        let beyond = (FEWEST_IN_A_BAND + 1) as f64 / 2.0;
        let rows = (beyond / (1.0 - coverage + ROUNDING) - 1.0).ceil() as usize;
        rows.max(FEWEST_IN_A_BAND)
    }

    /// Whether a value that was read from a file gives ranges that are the right way round.
    pub fn validate(&self, labels: usize) -> bool {
        let mut all = self.quantiles.iter();
        self.quantiles.is_sorted_by(|a, b| a.0 <= b.0)
            && all.all(|&(coverage, score)| (0.0..=1.0).contains(&coverage) && score >= 0.0)
            && [0, labels].contains(&self.by_rank.len())
            && self.by_rank.iter().all(|rank| rank.validate(0))
    }
}

/// The calibration of the model that predicted each row. Pooled splits have several models.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibrations {
    all: Vec<Calibration>,
    of_row: Vec<usize>,
}

impl Calibrations {
    pub fn one(calibration: Calibration, rows: usize) -> Self {
        Self {
            all: vec![calibration],
            of_row: vec![0; rows],
        }
    }

    /// Concatenates them. The result is empty if any of them is.
    pub fn joined<'a>(chunks: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut whole = Self::default();
        for chunk in chunks {
            if chunk.all.is_empty() {
                return Self::default();
            }
            let earlier = whole.all.len();
            (whole.of_row).extend(chunk.of_row.iter().map(|at| earlier + at));
            whole.all.extend_from_slice(&chunk.all);
        }
        whole
    }

    pub(super) fn select(&self, positions: &[usize]) -> Self {
        let of_row = positions.iter().filter_map(|&at| self.of_row.get(at));
        Self {
            all: self.all.clone(),
            of_row: of_row.copied().collect(),
        }
    }

    /// For each row. `None` unless every model has one.
    pub fn limits(&self, coverage: f64) -> Option<Vec<f64>> {
        let limits = self.all.iter().map(|one| one.limit(coverage));
        let limits: Vec<f64> = limits.collect::<Option<_>>()?;
        (!limits.is_empty()).then(|| self.of_row.iter().map(|&at| limits[at]).collect())
    }
}
