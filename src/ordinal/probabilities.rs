//! From the probabilities of the binary tasks to those of the ranks.

use ndarray::{Array2, ArrayView1};

use super::{Ballot, Decomposition};

impl Ballot {
    /// Rows by all ranks, from each task's probability of its +1 side, tasks by rows.
    pub fn probabilities(&self, chances: &Array2<f64>) -> Array2<f64> {
        let ranks = self.ranks.present.len();
        let mut all = Array2::zeros((chances.ncols(), self.ranks.total));
        let mut masses = vec![0.0; ranks];
        let (mut system, mut pools) = (Vec::new(), Vec::new());
        for (mut out, chances) in all.rows_mut().into_iter().zip(chances.columns()) {
            match self.decomposition {
                Decomposition::OneAgainstOne => couple(chances, &mut system, &mut masses),
                Decomposition::Threshold => difference(chances, &mut pools, &mut masses),
                Decomposition::OneAgainstAll => {
                    for (mass, chance) in masses.iter_mut().zip(chances) {
                        *mass = chance.max(f64::MIN_POSITIVE);
                    }
                }
            }
            let total: f64 = masses.iter().sum();
            for (&rank, mass) in self.ranks.present.iter().zip(&masses) {
                out[rank] = mass / total;
            }
        }
        all
    }
}

/// Pairwise coupling (Wu, Lin and Weng 2004, second method): the p that sums to 1 and minimises
/// p'Qp, the sum over pairs of (r_ji p_i - r_ij p_j)^2.
///
/// That p is proportional to the solution of (Q + 11')p = 1, whose matrix is positive definite
/// even when some r is exactly 0 or 1. So elimination needs no pivots, and r no clipping.
fn couple(chances: ArrayView1<f64>, system: &mut Vec<f64>, p: &mut [f64]) {
    let k = p.len();
    system.clear();
    system.resize(k * k, 1.0);
    let pairs = (0..k).flat_map(|high| (0..high).map(move |low| (high, low)));
    for ((high, low), &r) in pairs.zip(chances) {
        system[high * k + high] += (1.0 - r) * (1.0 - r);
        system[low * k + low] += r * r;
        system[low * k + high] -= r * (1.0 - r);
    }
    p.fill(1.0);
    // Only the upper triangle is read and written.
    for pivot in 0..k {
        let (done, rest) = system.split_at_mut((pivot + 1) * k);
        let pivot_row = &done[pivot * k..];
        let inverse = pivot_row[pivot].recip();
        for (i, row) in (pivot + 1..).zip(rest.chunks_exact_mut(k)) {
            let factor = pivot_row[i] * inverse;
            for (entry, above) in row[i..].iter_mut().zip(&pivot_row[i..]) {
                *entry -= factor * above;
            }
            p[i] -= factor * p[pivot];
        }
    }
    for (i, row) in system.chunks_exact(k).enumerate().rev() {
        let known: f64 = (i + 1..k).map(|j| row[j] * p[j]).sum();
        p[i] = ((p[i] - known) / row[i]).max(0.0);
    }
}

/// Makes P(y > t) fall with t by pooling adjacent violators, then takes differences.
fn difference(above: ArrayView1<f64>, pools: &mut Vec<(f64, usize)>, p: &mut [f64]) {
    pools.clear();
    for &chance in above {
        let (mut mean, mut size) = (chance, 1);
        while let Some((earlier, count)) = pools.pop_if(|earlier| earlier.0 < mean) {
            mean = (mean * size as f64 + earlier * count as f64) / (size + count) as f64;
            size += count;
        }
        pools.push((mean, size));
    }
    p.fill(0.0);
    let (mut rank, mut previous) = (0, 1.0);
    for &(mean, size) in pools.iter() {
        p[rank] = previous - mean;
        (rank, previous) = (rank + size, mean);
    }
    p[rank] = previous;
}
