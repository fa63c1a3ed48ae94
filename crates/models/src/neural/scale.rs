//! A real target's mean and standard deviation, for values of any magnitude.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TargetScale {
    pub mean: f64,
    pub deviation: f64,
}

impl TargetScale {
    /// Of the values that are not NaN; there is at least one.
    pub fn of(values: &[f64]) -> Self {
        let present = || values.iter().copied().filter(|value| !value.is_nan());
        // In units of the largest value no square overflows, and a constant stays exact.
        let unit = present().fold(f64::MIN_POSITIVE, |unit, value| unit.max(value.abs()));
        let count = present().count() as f64;
        let mean = present().map(|value| value / unit).sum::<f64>() / count;
        let squares: f64 = present().map(|value| (value / unit - mean).powi(2)).sum();
        Self {
            mean: mean * unit,
            deviation: (squares / count).sqrt() * unit,
        }
    }

    #[inline]
    pub fn standardise(self, value: f64) -> f64 {
        // Halved, so that the difference of two finite values is finite.
        (0.5 * value - 0.5 * self.mean) / (0.5 * self.deviation)
    }

    pub fn restore(self, standardised: f64) -> f64 {
        self.mean + self.deviation * standardised
    }

    pub fn validate(self) -> bool {
        self.mean.is_finite() && (0.0..f64::INFINITY).contains(&self.deviation)
    }
}
