//! The Bayesian signed-rank test of Benavoli, Corani, Demšar and Zaffalon (2017).
//!
//! Each draw from the posterior weights the data sets, and one pseudo-observation at zero, by a
//! Dirichlet distribution. The weighted means of all pairs of gains then fall above, within or
//! below the region of practical equivalence, and the heaviest of the three wins the draw.

use rankbench_models::math::{Purpose, Seed};
use rayon::prelude::*;

/// Draws are made side by side, this many at a time.
const LANES: usize = 64;
/// 32,768 draws in all: a standard error of at most 0.003.
const BLOCKS: u64 = 512;

type Draws = [f32; LANES];

/// Three probabilities that sum to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Posterior {
    pub a_better: f64,
    pub equivalent: f64,
    pub b_better: f64,
}

/// A posterior for each list of gains. The lists have one length, and share their draws.
pub fn bayesian_signed_rank(comparisons: &[Vec<f64>], rope: f64) -> Vec<Posterior> {
    let Some(count) = comparisons.first().map(Vec::len) else {
        return Vec::new();
    };
    let samples: Vec<SortedGains> = comparisons
        .iter()
        .map(|gains| SortedGains::new(gains, rope))
        .collect();
    let blocks: Vec<Vec<[u32; 3]>> = (0..BLOCKS)
        .into_par_iter()
        .map(|block| {
            let weights = draw_weights(count, block);
            let mut below = vec![[0.0; LANES]; count + 2];
            samples
                .iter()
                .map(|sample| sample.votes(&weights, &mut below))
                .collect()
        })
        .collect();
    (0..samples.len())
        .map(|i| {
            let votes = [0, 1, 2]
                .map(|side| f64::from(blocks.iter().map(|block| block[i][side]).sum::<u32>()));
            let [a_better, equivalent, b_better] = votes.map(|v| v / votes.iter().sum::<f64>());
            Posterior {
                a_better,
                equivalent,
                b_better,
            }
        })
        .collect()
}

/// Unnormalised Dirichlet weights: Gamma(1) for each data set, then Gamma(1/2) for the prior.
fn draw_weights(count: usize, block: u64) -> Vec<Draws> {
    let mut random = Seed {
        value: 0,
        split: block,
    }
    .stream(Purpose::Posterior);
    let mut weights: Vec<Draws> = (0..count)
        .map(|_| std::array::from_fn(|_| -((1.0 - random.uniform()) as f32).ln()))
        .collect();
    weights.push(std::array::from_fn(|_| {
        (random.normal().powi(2) / 2.0) as f32
    }));
    weights
}

/// The gains in ascending order, so that a draw costs one pass over them and not one over pairs.
struct SortedGains(Vec<SortedGain>);

struct SortedGain {
    /// The position among the weights.
    source: usize,
    /// How many partners put the pair's mean below the region's lower edge, and at or below it.
    lower: [usize; 2],
    /// The same for the upper edge.
    upper: [usize; 2],
}

impl SortedGains {
    fn new(gains: &[f64], rope: f64) -> Self {
        let mut sorted: Vec<(usize, f64)> =
            gains.iter().copied().chain([0.0]).enumerate().collect();
        sorted.sort_by(|a, b| a.1.total_cmp(&b.1));
        let rounding = 1e-9 * rope;
        let partners = |gain: f64, edge: f64| {
            [
                sorted.partition_point(|other| gain.midpoint(other.1) < edge - rounding),
                sorted.partition_point(|other| gain.midpoint(other.1) <= edge + rounding),
            ]
        };
        let entries = sorted.iter().map(|&(source, gain)| SortedGain {
            source,
            lower: partners(gain, -rope),
            upper: partners(gain, rope),
        });
        Self(entries.collect())
    }

    /// Sixths of a draw for each outcome, so that tied outcomes can share it.
    fn votes(&self, weights: &[Draws], below: &mut [Draws]) -> [u32; 3] {
        for (i, entry) in self.0.iter().enumerate() {
            below[i + 1] = std::array::from_fn(|l| below[i][l] + weights[entry.source][l]);
        }
        let total = &below[self.0.len()];
        let mut mass = [[0.0; LANES]; 3];
        for entry in &self.0 {
            let weight = &weights[entry.source];
            let [lower, at_lower] = entry.lower.map(|i| &below[i]);
            let [upper, at_upper] = entry.upper.map(|i| &below[i]);
            for l in 0..LANES {
                // A pair on an edge counts half to each side.
                let (lower, upper) = (lower[l] + at_lower[l], upper[l] + at_upper[l]);
                mass[0][l] += weight[l] * (2.0 * total[l] - upper);
                mass[1][l] += weight[l] * (upper - lower);
                mass[2][l] += weight[l] * lower;
            }
        }
        let mut votes = [0; 3];
        for ((&above, &within), &under) in mass[0].iter().zip(&mass[1]).zip(&mass[2]) {
            let most = above.max(within).max(under);
            let wins = [above, within, under].map(|mass| u32::from(mass == most));
            let share = [0, 6, 3, 2][(wins[0] + wins[1] + wins[2]) as usize];
            votes = [0, 1, 2].map(|side| votes[side] + share * wins[side]);
        }
        votes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn probabilities(gains: &[f64], rope: f64) -> [f64; 3] {
        let posterior = bayesian_signed_rank(&[gains.to_vec()], rope)[0];
        [posterior.a_better, posterior.equivalent, posterior.b_better]
    }

    #[test]
    fn matches_a_direct_numpy_simulation() {
        let found = probabilities(
            &[0.031, -0.012, 0.004, 0.052, 0.017, -0.002, 0.024],
            0.01025,
        );
        for (found, expected) in found.into_iter().zip([0.7528, 0.2460, 0.0013]) {
            assert!((found - expected).abs() < 0.01, "{found} is not {expected}");
        }
    }

    #[test]
    fn one_large_gain_matches_the_closed_form() {
        // The prior's weight w is Beta(1/2, 1), and the gain wins when w^2 < 1/2.
        assert!((probabilities(&[1.0], 0.01)[0] - 0.5f64.powf(0.25)).abs() < 0.01);
    }

    #[test]
    fn without_variance_the_probabilities_sum_to_one() {
        assert_eq!(probabilities(&[0.0; 8], 0.01), [0.0, 1.0, 0.0]);
        assert_eq!(probabilities(&[0.0; 8], 0.0), [0.5, 0.0, 0.5]);
        let constant = probabilities(&[-0.2; 8], 0.01);
        assert!(constant[2] > 0.99 && (constant.iter().sum::<f64>() - 1.0).abs() < 1e-12);
    }

    #[test]
    fn a_result_does_not_depend_on_the_other_comparisons() {
        let (one, other) = (vec![0.03, -0.01, 0.02], vec![0.5, 0.1, -0.2]);
        let together = bayesian_signed_rank(&[other, one.clone()], 0.01);
        assert_eq!(together[1], bayesian_signed_rank(&[one], 0.01)[0]);
    }
}
