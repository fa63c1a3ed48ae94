//! Ranks and differences that rounding does not disturb.

/// Scores that agree to this share of their size are equal: the rest is the rounding of sums.
pub const ROUNDING: f64 = 1e-12;

fn ascending(count: usize, key: impl Fn(usize) -> f64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&i, &j| key(i).total_cmp(&key(j)));
    order
}

/// `a - b` for each pair, with zeros and ties in size made exact.
///
/// In floating point 0.3 - 0.1 is less than 0.5 - 0.3, and a rank test would believe it.
pub fn differences(pairs: &[(f64, f64)]) -> Vec<f64> {
    let mut gains: Vec<f64> = pairs.iter().map(|(a, b)| a - b).collect();
    let (mut size, mut size_noise) = (0.0, 0.0);
    for i in ascending(gains.len(), |i| gains[i].abs()) {
        let noise = ROUNDING * pairs[i].0.abs().max(pairs[i].1.abs());
        if gains[i].abs() <= noise {
            gains[i] = 0.0;
            continue;
        }
        if gains[i].abs() - size > noise.max(size_noise) {
            (size, size_noise) = (gains[i].abs(), noise);
        }
        gains[i] = size.copysign(gains[i]);
    }
    gains
}

/// Makes values that are within `noise` of 0, or of each other, exactly so. NaN is left.
///
/// A kappa of 0 is one less a ratio near 1, so its rounding error is not relative to its own size.
pub fn equalise(values: &mut [f64], noise: f64) {
    let mut baseline = f64::NEG_INFINITY;
    for i in ascending(values.len(), |i| values[i]) {
        if values[i].abs() <= noise {
            values[i] = 0.0;
        } else if values[i] - baseline <= noise {
            values[i] = baseline;
        }
        baseline = values[i];
    }
}

/// Ranks from 1 for the lowest value. Tied values share the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let order = ascending(values.len(), |i| values[i]);
    let tied = |&i: &usize, &j: &usize| values[j] - values[i] <= ROUNDING * values[j].abs();
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0;
    for group in order.chunk_by(tied) {
        for &i in group {
            ranks[i] = below as f64 + (group.len() + 1) as f64 / 2.0;
        }
        below += group.len();
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_hides_no_tie() {
        let gains = differences(&[(0.3, 0.1), (0.5, 0.3), (0.1, 0.3), (1e6 + 0.2, 1e6)]);
        assert!(gains.iter().all(|gain| gain.abs() == gains[0]), "{gains:?}");
        assert!(gains[2] < 0.0);
        assert_eq!(ranks(&[0.1 + 0.2, 0.3, 0.2]), [2.5, 2.5, 1.0]);
    }

    #[test]
    fn rounding_makes_no_difference() {
        assert_eq!(differences(&[(0.1 + 0.2, 0.3), (0.0, 0.0)]), [0.0, 0.0]);
    }

    #[test]
    fn settling_joins_only_what_noise_parted() {
        let mut values = [1.1e-16, 1e-6 + 1e-16, -2e-16, 1e-6, 2e-6, -0.5];
        equalise(&mut values, 1e-12);
        assert_eq!(values, [0.0, 1e-6, 0.0, 1e-6, 2e-6, -0.5]);
    }

    #[test]
    fn small_scores_keep_their_differences_beside_large_ones() {
        let gains = differences(&[(2e-15, 1e-15), (4e-15, 1e-15), (1e9, 1e9)]);
        assert_eq!(ranks(&gains), [2.0, 3.0, 1.0]);
    }
}
