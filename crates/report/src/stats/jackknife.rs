//! The delete-a-block jackknife: a statistic's sampling error, from leaving out each block of units.

use statrs::distribution::ContinuousCDF;

use super::describe::{ALPHA, sd, student, t_quantile};

/// A small sample that happens to have no spread is not certain. So it is given this many further
/// units of the usual spread, as Agresti and Coull give a proportion four further trials.
const BORROWED_UNITS: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct SamplingError {
    pub variance: f64,
    /// How many independent units of equal weight the sample is worth.
    pub units: f64,
    pub df: usize,
}

impl SamplingError {
    /// `replicates` has the statistic without each block. `None` with fewer than two.
    pub fn jackknife(replicates: &[f64], units: f64) -> Option<Self> {
        let blocks = replicates.len() as f64;
        Some(Self {
            variance: (sd(replicates)? * (blocks - 1.0)).powi(2) / blocks,
            units,
            df: (blocks.min(units).round() as usize).max(2) - 1,
        })
    }

    /// Shrunk towards the variance of the `whole` that the sample is part of.
    pub fn shrunk_towards(self, whole: Self) -> Self {
        let usual = whole.variance * whole.units / self.units;
        let share = BORROWED_UNITS / (self.units + BORROWED_UNITS);
        Self {
            variance: (1.0 - share) * self.variance + share * usual,
            ..self
        }
    }

    /// Half the width of the 95% interval.
    pub fn margin_of_error(self) -> f64 {
        t_quantile(ALPHA, self.df) * self.variance.sqrt()
    }

    /// The two-sided p of so large a `difference`.
    pub fn p(self, difference: f64) -> f64 {
        match (difference / self.variance.sqrt()).abs() {
            t if t.is_finite() => 2.0 * student(self.df).sf(t),
            _ => f64::from(difference == 0.0),
        }
    }
}

/// Kish's effective number of units that have these weights.
pub fn effective_size(weights: &[f64]) -> f64 {
    let largest = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let shares = weights.iter().map(|weight| weight / largest);
    shares.clone().sum::<f64>().powi(2) / shares.map(|share| share * share).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use rankbench_models::math::Random;

    use super::super::{assert_close, standard_error};
    use super::*;

    fn of_mean(values: &[f64]) -> SamplingError {
        let (sum, count) = (values.iter().sum::<f64>(), values.len() as f64);
        let without = Vec::from_iter(values.iter().map(|value| (sum - value) / (count - 1.0)));
        SamplingError::jackknife(&without, count).unwrap()
    }

    #[test]
    fn of_a_mean_it_is_the_usual_standard_error() {
        let values = [2.0, 4.0, 4.0, 5.0, 9.0];
        let found = of_mean(&values);
        assert_close(
            found.variance.sqrt(),
            standard_error(&values).unwrap(),
            1e-12,
        );
        assert_close(
            found.margin_of_error(),
            2.776445105 * (6.7f64 / 5.0).sqrt(),
            1e-8,
        );
        assert_close(effective_size(&[1e-200, 1e-200, 2e-200]), 16.0 / 6.0, 1e-12);
    }

    #[test]
    fn intervals_for_an_error_rate_cover_it_in_small_subgroups() {
        const TRIALS: usize = 4000;
        let whole = SamplingError {
            variance: 0.3 * 0.7 / 1000.0,
            units: 1000.0,
            df: 999,
        };
        let mut random = Random::new(1);
        for (rows, rate) in [(10, 0.1), (10, 0.3), (30, 0.1), (30, 0.5), (200, 0.1)] {
            let covers = |_: &usize| {
                let errors = Vec::from_iter((0..rows).map(|_| f64::from(random.uniform() < rate)));
                let mean = errors.iter().sum::<f64>() / rows as f64;
                (mean - rate).abs() <= of_mean(&errors).shrunk_towards(whole).margin_of_error()
            };
            let coverage = (0..TRIALS).filter(covers).count() as f64 / TRIALS as f64;
            assert!(
                coverage > 0.92 && (rows < 200 || coverage < 0.97),
                "{rows}, {rate}: {coverage}"
            );
        }
    }
}
