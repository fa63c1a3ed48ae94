//! Some of the tested rows, and the independent units that they fall into.

use rankbench_models::math::{Purpose, Seed};
use rankbench_models::metrics::{Metric, Prediction};
use rayon::prelude::*;

use crate::scores::{PooledTestSet, numbered};
use crate::stats::{SamplingError, effective_size};

/// A standard error from so many blocks is itself within 10%.
const FEWEST_BLOCKS: usize = 50;
/// There are more as long as a column's subgroups score no more rows than this for a figure.
const ROWS_SCORED: usize = 2_000_000;

pub struct SubgroupRows<'a> {
    pub tested: &'a PooledTestSet,
    pub target: usize,
    /// Those with some weight and a known target.
    pub rows: Vec<usize>,
    /// For each of `rows`, from 0.
    pub units: Vec<usize>,
    /// Of each unit.
    pub weights: Vec<f64>,
}

impl<'a> SubgroupRows<'a> {
    pub fn new(tested: &'a PooledTestSet, target: usize, mut rows: Vec<usize>) -> Self {
        let data = &tested.data;
        rows.retain(|&row| data.weight(row) > 0.0 && !data.targets[target].values[row].is_nan());
        let units = numbered(rows.iter().map(|&row| tested.units[row]));
        let mut weights = vec![0.0; units.iter().max().map_or(0, |last| last + 1)];
        for (&row, &unit) in rows.iter().zip(&units) {
            weights[unit] += data.weight(row);
        }
        Self {
            tested,
            target,
            rows,
            units,
            weights,
        }
    }

    /// How many rows of the data set it has, however often each was tested.
    pub fn distinct_rows(&self) -> usize {
        let numbers = numbered(self.rows.iter().map(|&row| self.tested.origins[row]));
        numbers.iter().max().map_or(0, |last| last + 1)
    }

    /// Each metric of a prediction of all tested rows, with its jackknife error.
    pub fn score(
        &self,
        metrics: &[&Metric],
        prediction: &Prediction,
        seed: u64,
    ) -> Vec<Option<(f64, Option<SamplingError>)>> {
        let score = |rows: &[usize]| {
            let part = prediction.select(rows);
            Vec::from_iter(
                metrics
                    .iter()
                    .map(|metric| metric.score(&self.tested.data, self.target, rows, &part)),
            )
        };
        let most = (ROWS_SCORED / self.tested.origins.len()).max(FEWEST_BLOCKS);
        let blocks = most.min(self.weights.len());
        let mut places = Vec::from_iter(0..self.weights.len());
        (Seed {
            value: seed,
            split: 0,
        }
        .stream(Purpose::Bootstrap))
        .shuffle(&mut places);
        let without = |block: usize| {
            let kept = (self.rows.iter().zip(&self.units))
                .filter(|&(_, &unit)| places[unit] % blocks != block);
            score(&Vec::from_iter(kept.map(|(&row, _)| row)))
        };
        let replicates: Vec<_> = (0..blocks).into_par_iter().map(without).collect();
        let with_error = |(at, value): (usize, Option<f64>)| {
            let defined: Option<Vec<f64>> = replicates.iter().map(|scores| scores[at]).collect();
            let error = defined
                .and_then(|all| SamplingError::jackknife(&all, effective_size(&self.weights)));
            Some((value?, error))
        };
        score(&self.rows)
            .into_iter()
            .enumerate()
            .map(with_error)
            .collect()
    }
}
