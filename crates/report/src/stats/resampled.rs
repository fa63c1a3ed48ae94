//! The t-tests within one data set, each with its Bayesian form: Nadeau and Bengio's over the
//! splits, and the paired bootstrap over the rows of one test set.

use statrs::distribution::ContinuousCDF;

use super::bayes::Posterior;
use super::describe::{ALPHA, Estimate, mean, sd, student, t_quantile};
use super::wilcoxon::fewest_pairs;

#[derive(Clone, Copy, Debug)]
pub struct PairedT {
    mean: f64,
    /// Over the splits, where there are several.
    sd: Option<f64>,
    /// The standard error of the mean.
    error: f64,
    df: usize,
}

impl PairedT {
    /// Widens the error because training sets overlap. `test_ratio` is test rows over training
    /// rows. `None` with fewer than two splits.
    pub fn corrected(gains: &[f64], test_ratio: f64) -> Option<Self> {
        let sd = sd(gains)?;
        Some(Self {
            mean: mean(gains)?,
            sd: Some(sd),
            error: sd * (1.0 / gains.len() as f64 + test_ratio).sqrt(),
            df: gains.len() - 1,
        })
    }

    /// Takes the error of `gain` from its spread over resamples of `units` rows or groups. Unlike
    /// percentiles, t stays near its level on a few groups, and its p has no floor for Holm's
    /// adjustment to multiply. `None` with so few units that all may agree by chance.
    pub fn bootstrap(gain: f64, resampled: &[f64], units: usize) -> Option<Self> {
        let spread = sd(resampled).filter(|_| units >= fewest_pairs(1))?;
        Some(Self {
            mean: gain,
            sd: None,
            error: spread * (units as f64 / (units - 1) as f64).sqrt(),
            df: units - 1,
        })
    }

    /// Half the width of the interval that covers `1 - level`.
    pub fn margin_of_error(self, level: f64) -> f64 {
        t_quantile(level, self.df) * self.error
    }

    /// `None` for a constant gain other than zero, where t is unbounded.
    pub fn statistic(self) -> Option<f64> {
        self.in_units_of(self.error)
    }

    /// Cohen's d for paired values: the mean gain in standard deviations of the gain.
    pub fn effect(self) -> Option<f64> {
        self.in_units_of(self.sd?)
    }

    fn in_units_of(self, unit: f64) -> Option<f64> {
        let ratio = if self.mean == 0.0 {
            0.0
        } else {
            self.mean / unit
        };
        ratio.is_finite().then_some(ratio)
    }

    /// Two-sided.
    pub fn p(self) -> f64 {
        self.statistic()
            .map_or(0.0, |t| 2.0 * student(self.df).sf(t.abs()))
    }

    pub fn gain(self) -> Estimate {
        Estimate::around(self.mean, Some(self.margin_of_error(ALPHA)))
    }

    pub fn posterior(self, rope: f64) -> Posterior {
        let beyond_rope = |mean: f64| {
            let t = (rope - mean) / self.error;
            if t.is_finite() {
                student(self.df).sf(t)
            } else {
                f64::from(mean > rope * (1.0 + 1e-9))
            }
        };
        let (a_better, b_better) = (beyond_rope(self.mean), beyond_rope(-self.mean));
        Posterior {
            a_better,
            equivalent: (1.0 - a_better - b_better).max(0.0),
            b_better,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_close;
    use super::super::ranks::differences;
    use super::*;

    #[test]
    fn ten_folds_match_scipy_and_baycomp() {
        let a = [0.81, 0.79, 0.84, 0.8, 0.83, 0.78, 0.82, 0.85, 0.8, 0.81];
        let b = [0.79, 0.8, 0.81, 0.78, 0.8, 0.78, 0.79, 0.82, 0.8, 0.78];
        let pairs: Vec<_> = a.into_iter().zip(b).collect();
        let test = PairedT::corrected(&differences(&pairs), 1.0 / 9.0).unwrap();
        assert_close(test.statistic().unwrap(), 2.5287816912705736, 1e-9);
        assert_close(test.p(), 0.032299873989860256, 1e-9);
        let (low, high) = test.gain().interval.unwrap();
        assert_close(low, 0.001897847302940285, 1e-7);
        assert_close(high, 0.03410215269705968, 1e-7);
        let posterior = test.posterior(0.01);
        assert_close(posterior.a_better, 0.8549316135676444, 1e-9);
        assert_close(posterior.equivalent, 0.14334894511151663, 1e-9);
        assert_close(posterior.b_better, 0.0017194413208390102, 1e-9);
    }

    #[test]
    fn equal_scores_are_equivalent() {
        let test = PairedT::corrected(&[0.0; 5], 0.25).unwrap();
        assert_eq!((test.statistic(), test.p()), (Some(0.0), 1.0));
        assert_eq!(test.posterior(0.01).equivalent, 1.0);
        assert_eq!(test.posterior(0.0).equivalent, 1.0);
    }

    #[test]
    fn a_constant_difference_gives_finite_output() {
        let gains = differences(&[(0.1, 0.3), (0.3, 0.5), (0.7, 0.9)]);
        let test = PairedT::corrected(&gains, 0.25).unwrap();
        assert_eq!(
            (test.statistic(), test.effect(), test.p()),
            (None, None, 0.0)
        );
        let posterior = test.posterior(0.01);
        assert_eq!(
            [posterior.a_better, posterior.equivalent, posterior.b_better],
            [0.0, 0.0, 1.0]
        );
    }

    #[test]
    fn the_bootstrap_of_a_mean_is_the_paired_t_test() {
        // Every resample of six gains, each once. SciPy's ttest_1samp gives t and p.
        let gains = [0.5, -0.2, 0.9, 0.4, 0.1, 0.7];
        let resample = |code: usize| (0..6).map(|i| gains[code / 6usize.pow(i) % 6]).sum::<f64>();
        let means: Vec<f64> = (0..6usize.pow(6))
            .map(|code| resample(code) / 6.0)
            .collect();
        let test = PairedT::bootstrap(0.4, &means, 6).unwrap();
        assert_close(test.statistic().unwrap(), 2.449489742783178, 1e-4);
        assert_close(test.p(), 0.05797277355753, 1e-4);
        assert!(PairedT::bootstrap(0.4, &means, 5).is_none());
    }

    #[test]
    fn one_split_has_no_test() {
        assert!(PairedT::corrected(&[0.1], 0.25).is_none());
    }
}
