//! Resamples of one test set, for when there are no splits to compare methods over.

use rankbench_models::data::Dataset;
use rankbench_models::math::{Purpose, Seed};
use rayon::prelude::*;

use super::measure::Resamples;
use super::test_set;

/// A standard error from so many resamples is itself within 5% and 1.6%.
const FEWEST: usize = 200;
const MOST: usize = 2000;
/// Between those limits, the resamples score about this many rows in all for each method.
const ROWS_SCORED: usize = 5_000_000;
/// Resamples that share one copy of the targets.
const BATCH: usize = 50;

/// Draws whole groups, queries or users where the data has them, since their rows are not independent.
pub struct Bootstrap<'a> {
    data: &'a Dataset,
    /// Each tested row of some weight, with its unit.
    members: Vec<(usize, usize)>,
    units: usize,
    seed: u64,
}

impl<'a> Bootstrap<'a> {
    pub fn new(data: &'a Dataset, rows: &[usize], seed: u64) -> Self {
        let rows = Vec::from_iter(rows.iter().copied().filter(|&row| data.weight(row) > 0.0));
        let units = test_set::units(data, &rows);
        Self {
            data,
            units: units.iter().max().map_or(0, |last| last + 1),
            members: rows.into_iter().zip(units).collect(),
            seed,
        }
    }

    /// `score` is given a method and the data, whose weights say how often each row was drawn.
    /// It takes `passes` over the rows.
    pub fn resample(
        &self,
        methods: usize,
        passes: usize,
        score: &(dyn Fn(&Dataset, usize) -> Option<f64> + Sync),
    ) -> Resamples {
        let count = (ROWS_SCORED / (passes * self.members.len()).max(1)).clamp(FEWEST, MOST);
        let all = Vec::from_iter(0..self.data.rows());
        let batch = |draws: &[u64]| {
            let mut data = test_set::without_features(self.data, &all);
            let one = |&draw: &u64| {
                self.draw(draw, data.weights.get_or_insert_default());
                (0..methods)
                    .map(|m| score(&data, m).unwrap_or(f64::NAN))
                    .collect()
            };
            draws.iter().map(one).collect::<Vec<Vec<f64>>>()
        };
        let draws = Vec::from_iter(0..count as u64);
        let by_draw: Vec<Vec<f64>> = draws.par_chunks(BATCH).flat_map_iter(batch).collect();
        Resamples {
            units: self.units,
            noun: match (&self.data.groups, &self.data.queries) {
                (Some(_), _) => "groups",
                (None, Some(_)) => "queries",
                (None, None) if self.data.users.is_some() => "users",
                (None, None) => "rows",
            }
            .to_owned(),
            values: (0..methods)
                .map(|m| by_draw.iter().map(|draw| draw[m]).collect())
                .collect(),
        }
    }

    fn draw(&self, draw: u64, weights: &mut Vec<f64>) {
        let mut random = Seed {
            value: self.seed,
            split: draw,
        }
        .stream(Purpose::Bootstrap);
        let mut times = vec![0.0; self.units];
        for _ in 0..self.units {
            times[random.below(self.units)] += 1.0;
        }
        weights.resize(self.data.rows(), 0.0);
        for &(row, unit) in &self.members {
            weights[row] = times[unit] * self.data.weight(row);
        }
    }
}
