//! Means, spreads and counts.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The level of every test. Intervals cover 1 - `ALPHA`.
pub const ALPHA: f64 = 0.05;

pub fn mean(values: &[f64]) -> Option<f64> {
    // Summing offsets makes the mean of equal values that very value, and their spread zero.
    let first = values.first()?;
    Some(first + values.iter().map(|v| v - first).sum::<f64>() / values.len() as f64)
}

/// The sample standard deviation, which needs two values.
pub fn sd(values: &[f64]) -> Option<f64> {
    let mean = mean(values).filter(|_| values.len() > 1)?;
    let length = values.iter().fold(0.0, |sum, v| (v - mean).hypot(sum));
    Some(length / (values.len() as f64 - 1.0).sqrt())
}

/// The standard error of the mean of independent values.
pub fn standard_error(values: &[f64]) -> Option<f64> {
    Some(sd(values)? / (values.len() as f64).sqrt())
}

pub(super) fn student(df: usize) -> StudentsT {
    StudentsT::new(0.0, 1.0, df as f64).expect("callers have two values or more")
}

/// The multiple of a standard error that Student's t exceeds, either way, with probability `level`.
pub fn t_quantile(level: f64, df: usize) -> f64 {
    student(df).inverse_cdf(1.0 - level / 2.0)
}

/// A value with its 95% interval, where the sample allows one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

impl Estimate {
    pub fn point(value: f64) -> Self {
        Self {
            value,
            interval: None,
        }
    }

    /// Those of the interval, or else the value twice.
    pub fn ends(self) -> (f64, f64) {
        self.interval.unwrap_or((self.value, self.value))
    }

    pub fn negated(self) -> Self {
        Self {
            value: -self.value,
            interval: self.interval.map(|(low, high)| (-high, -low)),
        }
    }

    pub fn around(value: f64, margin: Option<f64>) -> Self {
        Self {
            value,
            interval: margin.map(|margin| (value - margin, value + margin)),
        }
    }
}

/// How many gains are positive, zero and negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WinTieLoss {
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
}

impl WinTieLoss {
    pub fn of(gains: &[f64]) -> Self {
        let wins = gains.iter().filter(|&&gain| gain > 0.0).count();
        let losses = gains.iter().filter(|&&gain| gain < 0.0).count();
        Self {
            wins,
            ties: gains.len() - wins - losses,
            losses,
        }
    }
}

impl std::fmt::Display for WinTieLoss {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}/{}", self.wins, self.ties, self.losses)
    }
}

#[cfg(test)]
mod tests {
    use super::super::assert_close;
    use super::*;

    #[test]
    fn the_spread_is_the_sample_one() {
        let values = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0];
        assert_eq!(mean(&values), Some(5.0));
        assert_close(sd(&values).unwrap(), (32.0f64 / 7.0).sqrt(), 1e-14);
    }

    #[test]
    fn too_few_values_give_nothing_and_equal_ones_no_spread() {
        assert_eq!((mean(&[]), sd(&[1.0])), (None, None));
        assert_eq!((mean(&[0.1; 3]), sd(&[0.1; 3])), (Some(0.1), Some(0.0)));
    }
}
