//! The Wilcoxon signed-rank test, with its estimate and interval.

use statrs::distribution::{ContinuousCDF, Normal};

use super::describe::{ALPHA, Estimate};
use super::ranks::ranks;

/// Up to this many pairs the null distribution is counted; above, it is taken as normal.
const EXACT_PAIRS: usize = 200;

#[derive(Clone, Debug)]
pub struct Wilcoxon {
    /// The smaller of the two rank sums.
    pub statistic: f64,
    /// Two-sided.
    pub p: f64,
    /// The rank-biserial correlation, from -1 (all losses) to 1 (all wins).
    pub effect: f64,
    /// The Hodges-Lehmann estimate of the gain: the median of the means of all pairs of gains.
    pub gain: Estimate,
}

impl Wilcoxon {
    /// Zeros are dropped from the test and kept in the estimate. `None` without gains.
    pub fn test(gains: &[f64]) -> Option<Self> {
        let nonzero: Vec<f64> = gains.iter().copied().filter(|&gain| gain != 0.0).collect();
        let ranks = ranks(&nonzero.iter().map(|gain| gain.abs()).collect::<Vec<_>>());
        let sum = |side: f64| {
            let on_side = nonzero
                .iter()
                .zip(&ranks)
                .filter(|(gain, _)| gain.signum() == side);
            on_side.fold(0.0, |sum, (_, rank)| sum + rank)
        };
        let (won, lost) = (sum(1.0), sum(-1.0));
        let statistic = won.min(lost);
        Some(Self {
            statistic,
            p: (2.0 * Null::new(&ranks).at_most(statistic)).min(1.0),
            effect: (won - lost) / (won + lost).max(1.0),
            gain: hodges_lehmann(gains)?,
        })
    }
}

/// The fewest data sets on which the test can reach significance, adjusted for `comparisons`.
pub fn fewest_pairs(comparisons: usize) -> usize {
    // The least p, of n wins and no loss, is 2 / 2^n.
    (2.0 * comparisons as f64 / ALPHA).log2().floor() as usize + 1
}

/// The distribution of one side's rank sum when each sign is the toss of a coin.
enum Null {
    /// Cumulative probabilities by twice the sum, which is whole for mid-ranks too.
    Exact(Vec<f64>),
    Normal {
        mean: f64,
        sd: f64,
    },
}

impl Null {
    fn new(ranks: &[f64]) -> Self {
        let total: f64 = ranks.iter().sum();
        if ranks.len() > EXACT_PAIRS {
            return Self::Normal {
                mean: total / 2.0,
                sd: ranks.iter().map(|rank| rank * rank).sum::<f64>().sqrt() / 2.0,
            };
        }
        // Only the lower half is ever asked for.
        let mut mass = vec![0.0; total as usize + 1];
        mass[0] = 0.5f64.powi(ranks.len() as i32);
        for step in ranks.iter().map(|rank| (2.0 * rank) as usize) {
            for sum in (step..mass.len()).rev() {
                mass[sum] += mass[sum - step];
            }
        }
        for sum in 1..mass.len() {
            mass[sum] += mass[sum - 1];
        }
        Self::Exact(mass)
    }

    /// `sum` is at most half the total of the ranks.
    fn at_most(&self, sum: f64) -> f64 {
        match self {
            Self::Exact(cumulative) => cumulative[(2.0 * sum) as usize],
            Self::Normal { mean, sd } => Normal::standard().cdf((sum + 0.5 - mean) / sd),
        }
    }
}

fn hodges_lehmann(gains: &[f64]) -> Option<Estimate> {
    let mut means: Vec<f64> = (0..gains.len())
        .flat_map(|i| {
            gains[i..]
                .iter()
                .map(move |&other| gains[i].midpoint(other))
        })
        .collect();
    let last = means.len().checked_sub(1)?;
    let null = Null::new(
        &(1..=gains.len())
            .map(|rank| rank as f64)
            .collect::<Vec<_>>(),
    );
    let sums: Vec<usize> = (0..=last / 2).collect();
    let significant = sums.partition_point(|&sum| null.at_most(sum as f64) <= ALPHA / 2.0);
    let mut nth = |position| *means.select_nth_unstable_by(position, f64::total_cmp).1;
    Some(Estimate {
        value: nth(last / 2).midpoint(nth(last.div_ceil(2))),
        interval: significant
            .checked_sub(1)
            .map(|trimmed| (nth(trimmed), nth(last - trimmed))),
    })
}

#[cfg(test)]
mod tests {
    use rankbench_models::math::Random;

    use super::super::assert_close;
    use super::super::ranks::differences;
    use super::*;

    #[test]
    fn matches_scipy() {
        let gains = [0.952, -0.147, 1.022, 0.43, 0.62, 0.59, 0.49, -0.08, 0.01];
        let test = Wilcoxon::test(&gains).unwrap();
        assert_eq!((test.statistic, test.p), (5.0, 0.0390625));
        assert_close(test.effect, 35.0 / 45.0, 1e-12);
        assert_close(test.gain.value, 0.46, 1e-12);
        let (low, high) = test.gain.interval.unwrap();
        assert_close(low, 0.01, 1e-12);
        assert_close(high, 0.786, 1e-12);
    }

    #[test]
    fn many_pairs_match_scipys_normal_approximation() {
        let gains: Vec<f64> = (0..400)
            .map(|i| f64::from(if i % 5 < 2 { -i - 1 } else { i + 1 }))
            .collect();
        let test = Wilcoxon::test(&gains).unwrap();
        assert_eq!(test.statistic, 31840.0);
        assert_close(test.p, 0.0003572869120090805, 1e-8);
    }

    #[test]
    fn with_ties_p_is_the_share_of_sign_assignments() {
        let mut random = Random::new(3);
        for _ in 0..50 {
            let gains: Vec<f64> = (0..10).map(|_| random.below(4) as f64 - 1.5).collect();
            let ranks = ranks(&gains.iter().map(|gain| gain.abs()).collect::<Vec<_>>());
            let test = Wilcoxon::test(&gains).unwrap();
            let as_extreme = (0..1024).filter(|signs| {
                let sum: f64 = (0..10)
                    .filter(|i| signs >> i & 1 == 1)
                    .map(|i| ranks[i])
                    .sum();
                sum.min(55.0 - sum) <= test.statistic
            });
            assert_eq!(test.p, as_extreme.count() as f64 / 1024.0, "{gains:?}");
        }
    }

    #[test]
    fn differences_equal_but_for_rounding_share_a_rank() {
        let test = Wilcoxon::test(&differences(&[(0.3, 0.1), (0.5, 0.3), (0.1, 0.3)])).unwrap();
        assert_eq!(test.statistic, 2.0);
    }

    #[test]
    fn zeros_create_no_significance() {
        let gains = [vec![1.0; 15], vec![0.0; 40], vec![-1.0; 15]].concat();
        assert_eq!(Wilcoxon::test(&gains).unwrap().p, 1.0);
        let equal = Wilcoxon::test(&[0.0; 8]).unwrap();
        assert_eq!((equal.statistic, equal.p, equal.effect), (0.0, 1.0, 0.0));
    }

    #[test]
    fn the_fewest_pairs_are_the_first_to_reach_significance() {
        for comparisons in [1, 3, 6, 66] {
            let least_p = |n| Wilcoxon::test(&vec![1.0; n]).unwrap().p * comparisons as f64;
            let fewest = fewest_pairs(comparisons);
            assert!(least_p(fewest) < ALPHA && least_p(fewest - 1) >= ALPHA);
        }
        assert_eq!(Wilcoxon::test(&[1.0; 5]).unwrap().gain.interval, None);
    }
}
