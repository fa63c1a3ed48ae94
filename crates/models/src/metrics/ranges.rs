//! Conformal ranges, and the metrics of them.

use super::prediction::Prediction;
use super::sample::ScoredRows;
use crate::ordinal::distribution::median;

/// What the median scores at most, and every other rank at least.
const CENTRAL: f64 = 0.5;

impl Prediction {
    /// How far `truth` lies from the prediction of a row. A real value scores its absolute residual.
    /// A rank y scores max(F(y - 1), 1 - F(y)), with F the cumulative probabilities; the median, the
    /// prediction and the ranks between them score one half.
    pub fn nonconformity(&self, row: usize, truth: f64) -> f64 {
        match self.rank_scores(row) {
            Some(mut scores) => scores.nth(truth as usize).expect("it is a label"),
            None => (truth - self.values[row]).abs(),
        }
    }

    /// The lowest and the highest rank or value that scores at most `limit`. The median and the
    /// prediction are within it whatever the limit.
    pub fn range(&self, row: usize, limit: f64) -> [f64; 2] {
        self.range_by_rank(row, |_| limit)
    }

    /// The same with a limit for each rank. A real value takes the first.
    pub fn range_by_rank(&self, row: usize, limit: impl Fn(usize) -> f64) -> [f64; 2] {
        let Some(scores) = self.rank_scores(row) else {
            let limit = limit(0);
            return [self.values[row] - limit, self.values[row] + limit];
        };
        let within =
            (scores.enumerate()).filter(|&(rank, score)| score <= limit(rank).max(CENTRAL));
        let widened =
            |[low, high]: [f64; 2], (rank, _)| [low.min(rank as f64), high.max(rank as f64)];
        within.fold([self.values[row]; 2], widened)
    }

    fn rank_scores(&self, row: usize) -> Option<impl Iterator<Item = f64>> {
        let probabilities = self.probabilities.as_ref()?.row(row);
        let middle = median(probabilities.iter().copied());
        let predicted = self.values[row] as usize;
        let (central, mut below) = (middle.min(predicted)..=middle.max(predicted), 0.0);
        let ranks = probabilities.into_iter().enumerate();
        Some(ranks.map(move |(rank, probability)| {
            let before = below;
            below += probability;
            match central.contains(&rank) {
                true => CENTRAL,
                false => f64::max(before, 1.0 - below).clamp(CENTRAL, 1.0),
            }
        }))
    }

    /// Of every row, by its own model's calibration.
    pub fn ranges(&self, coverage: f64) -> Option<Vec<[f64; 2]>> {
        let limits = self.calibrations.limits(coverage)?.into_iter().enumerate();
        Some(limits.map(|(row, limit)| self.range(row, limit)).collect())
    }
}

pub(super) fn coverage(sample: &ScoredRows, ranges: &[[f64; 2]]) -> f64 {
    let rows = sample.truth.iter().zip(ranges);
    sample.mean(rows.map(|(y, [low, high])| f64::from(low <= y && y <= high)))
}

/// The number of ranks, or the length of a real interval.
pub(super) fn width(sample: &ScoredRows, ranges: &[[f64; 2]]) -> f64 {
    let ends = f64::from(sample.labels > 0);
    sample.mean(ranges.iter().map(|[low, high]| high - low + ends))
}
