//! How much less the rows of one group, or the copies of one row, say than separate rows would.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clustering {
    /// How many other rows the mean row's unit has.
    pub others: f64,
    /// The intraclass correlation of the indicators of a column's bins, from 0 to 1.
    pub correlation: f64,
}

impl Clustering {
    /// From each row's unit and bin: how much more often two rows of one unit share a bin than any
    /// two do.
    pub fn of(units: &[usize], bins: &[usize]) -> Self {
        let rows = bins.len() as f64;
        let within = equal_pairs(units.iter());
        let alike = equal_pairs(units.iter().zip(bins)) / within;
        let chance = equal_pairs(bins.iter()) / (rows * (rows - 1.0));
        let correlation = (alike - chance) / (1.0 - chance);
        Self {
            others: within / rows.max(1.0),
            correlation: if correlation > 0.0 { correlation } else { 0.0 },
        }
    }

    /// Kish's design effect, for so many rows in units like these.
    pub fn design_effect(self, rows: f64) -> f64 {
        1.0 + self.correlation * self.others.min(rows - 1.0)
    }

    pub fn validate(self) -> bool {
        self.others >= 0.0 && (0.0..=1.0).contains(&self.correlation)
    }
}

/// How many ordered pairs of the keys are equal.
pub fn equal_pairs<K: std::hash::Hash + Eq>(keys: impl Iterator<Item = K>) -> f64 {
    let (mut seen, mut pairs) = (FxHashMap::<K, u64>::default(), 0);
    for key in keys {
        let earlier = seen.entry(key).or_default();
        pairs += 2 * *earlier;
        *earlier += 1;
    }
    pairs as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_that_is_constant_in_each_unit_counts_each_unit_once() {
        let units = Vec::from_iter((0..400).map(|row| row / 8));
        let effect = |units: &[usize], bin: fn(usize) -> usize| {
            Clustering::of(units, &Vec::from_iter((0..400).map(bin))).design_effect(400.0)
        };
        assert_eq!(effect(&units, |row| row / 8 % 5), 8.0);
        assert_eq!(effect(&units, |row| row % 8), 1.0);
        assert_eq!(effect(&units, |_| 0), 1.0);
        assert_eq!(effect(&Vec::from_iter(0..400), |row| row / 8 % 5), 1.0);
    }
}
