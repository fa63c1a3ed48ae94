//! Whether any of several methods differ, from their ranks on each data set.

use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor};

#[derive(Clone, Debug)]
pub struct Friedman {
    /// Chi-squared, corrected for ties.
    pub statistic: f64,
    pub p: f64,
    /// Iman and Davenport's F. It is unbounded when all data sets give one order.
    pub f: Option<f64>,
    pub f_p: f64,
    /// Kendall's W: 0 when the data sets disagree on the order, 1 when they agree.
    pub concordance: f64,
}

impl Friedman {
    /// `ranks` has a row for each data set. `None` with fewer than two of them or of the methods.
    pub fn test(ranks: &[Vec<f64>]) -> Option<Self> {
        let methods = ranks.first()?.len();
        if ranks.len() < 2 || methods < 2 {
            return None;
        }
        let (n, k) = (ranks.len() as f64, methods as f64);
        let middle = (k + 1.0) / 2.0;
        // Ranks are halves, so these sums are exact. Ties lower `total`: that is the correction.
        let total: f64 = ranks.iter().flatten().map(|r| (r - middle).powi(2)).sum();
        let between: f64 = (0..methods)
            .map(|j| ranks.iter().map(|row| row[j] - middle).sum::<f64>().powi(2))
            .sum();
        let concordance = if total > 0.0 {
            between / (n * total)
        } else {
            0.0
        };
        let statistic = n * (k - 1.0) * concordance;
        let f = (concordance < 1.0).then(|| (n - 1.0) * concordance / (1.0 - concordance));
        let f_p = match f {
            Some(f) => FisherSnedecor::new(k - 1.0, (k - 1.0) * (n - 1.0))
                .ok()?
                .sf(f),
            None => chance_of_order(&ranks[0]).powf(n - 1.0),
        };
        Some(Self {
            statistic,
            p: ChiSquared::new(k - 1.0).ok()?.sf(statistic),
            f,
            f_p,
            concordance,
        })
    }
}

/// The probability that shuffling these ranks leaves them as they are.
fn chance_of_order(ranks: &[f64]) -> f64 {
    (0..ranks.len())
        .map(|i| ranks[..=i].iter().filter(|&&r| r == ranks[i]).count() as f64 / (i + 1) as f64)
        .product()
}

#[cfg(test)]
mod tests {
    use super::super::assert_close;
    use super::super::ranks::ranks;
    use super::*;

    #[test]
    fn matches_scipy_with_a_tie() {
        let scores = [
            [0.1, 0.2, 0.3],
            [0.2, 0.2, 0.5],
            [0.3, 0.1, 0.4],
            [0.1, 0.4, 0.3],
            [0.2, 0.3, 0.6],
        ];
        let test = Friedman::test(&scores.map(|row| ranks(&row))).unwrap();
        assert_close(test.statistic, 6.0, 1e-12);
        assert_close(test.p, 0.04978706836786384, 1e-9);
        assert_close(test.f.unwrap(), 6.0, 1e-12);
        assert_close(test.f_p, 0.0256, 1e-9);
    }

    #[test]
    fn equal_scores_show_nothing() {
        let test = Friedman::test(&[vec![2.0; 3], vec![2.0; 3]]).unwrap();
        assert_eq!(
            (test.statistic, test.p, test.f, test.f_p),
            (0.0, 1.0, Some(0.0), 1.0)
        );
    }

    #[test]
    fn one_order_everywhere_has_its_exact_probability() {
        let test = Friedman::test(&vec![vec![1.0, 2.0, 3.0]; 3]).unwrap();
        assert_eq!(test.f, None);
        assert_close(test.f_p, 1.0 / 36.0, 1e-12);
        let tied = Friedman::test(&vec![vec![1.5, 3.0, 1.5]; 2]).unwrap();
        assert_close(tied.f_p, 1.0 / 3.0, 1e-12);
    }

    #[test]
    fn one_method_or_one_data_set_has_no_test() {
        assert!(Friedman::test(&[vec![1.0], vec![1.0]]).is_none());
        assert!(Friedman::test(&[vec![1.0, 2.0]]).is_none());
    }
}
