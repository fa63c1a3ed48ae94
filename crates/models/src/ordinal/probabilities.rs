//! From the probabilities of the binary tasks to those of the ranks.

use ndarray::{Array2, azip};

use super::coupling::couple;
use super::decomposition::Decomposition;
use super::voting::CodeMatrix;
use crate::math::Panel;
use crate::math::simd::flat;

impl CodeMatrix {
    /// Rows by all ranks, from each task's probability of its +1 side, tasks by rows.
    pub fn probabilities(&self, probabilities: &Array2<f64>) -> Array2<f64> {
        let ranks = self.ranks.present.len();
        let rows = probabilities.ncols();
        let masses = match self.decomposition {
            Decomposition::OneAgainstOne => couple(probabilities, ranks),
            Decomposition::Threshold => differences(probabilities),
            Decomposition::OneAgainstAll => Panel::from_fn(ranks, rows, |rank, row| {
                probabilities[(rank, row)].max(f64::MIN_POSITIVE)
            }),
        };
        let mut totals = vec![0.0; rows];
        for at in 0..ranks {
            totals
                .iter_mut()
                .zip(flat(masses.row(at)))
                .for_each(|(total, mass)| *total += mass);
        }
        let mut all = Array2::zeros((rows, self.ranks.total));
        for (at, &rank) in self.ranks.present.iter().enumerate() {
            let masses = &flat(masses.row(at))[..rows];
            azip!((out in all.column_mut(rank), mass in masses, total in &totals) *out = mass / total);
        }
        all
    }
}

/// Makes P(y > t) fall with t by pooling adjacent violators, then takes differences: ranks by rows.
fn differences(above: &Array2<f64>) -> Panel {
    let mut masses = Panel::zeros(above.nrows() + 1, above.ncols());
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for (row, above) in above.columns().into_iter().enumerate() {
        for &probability in above {
            let (mut mean, mut size) = (probability, 1);
            while let Some((earlier, count)) = pools.pop_if(|earlier| earlier.0 < mean) {
                mean = (mean * size as f64 + earlier * count as f64) / (size + count) as f64;
                size += count;
            }
            pools.push((mean, size));
        }
        let (mut rank, mut previous) = (0, 1.0);
        for (mean, size) in pools.drain(..) {
            masses[(rank, row)] = previous - mean;
            (rank, previous) = (rank + size, mean);
        }
        masses[(rank, row)] = previous;
    }
    masses
}
