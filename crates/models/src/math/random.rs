//! Seeded random streams.
//!
//! The generator (SplitMix64) is spelled out here because splits must never change between
//! releases, and general-purpose crates reserve the right to change their sequences.

const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

/// What a stream is for. The numbers fix every seeded result, so they never change.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Split = 1,
    TrainSize = 2,
    InnerFolds = 3,
    Landmarks = 4,
    Network = 5,
    Synthetic = 6,
    Posterior = 7,
    Bags = 8,
    Bootstrap = 9,
    Outside = 10,
    Importance = 11,
    Calibration = 12,
    Contributions = 13,
    Encoders = 14,
    Search = 21,
    Seeds = 22,
    Factors = 23,
}

/// The spec's seed and the split's index: all that a fit's randomness may depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Seed {
    pub value: u64,
    pub split: u64,
}

impl Seed {
    /// The value where a user names none.
    pub const DEFAULT: u64 = 1;

    /// For the fit with this number among several of one split. The first has this seed itself.
    pub fn of_fit(self, number: usize) -> Self {
        let mut values = self.stream(Purpose::Seeds);
        let value = (0..number).fold(self.value, |_, _| values.next_u64());
        Self { value, ..self }
    }

    pub fn stream(self, purpose: Purpose) -> Random {
        let mut random = Random::new(self.value);
        for part in [self.split, purpose as u64] {
            random = Random::new(random.next_u64() ^ part);
        }
        random
    }
}

#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// For one of several chunks that threads take in any order.
    pub(crate) fn of_chunk(seed: u64, chunk: usize) -> Self {
        Self(Self(seed ^ chunk as u64).next_u64())
    }

    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    /// Uniform on [0, 1).
    pub fn uniform(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform on 0..bound.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Standard normal, by the Box-Muller transform.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * (1.0 - self.uniform()).ln()).sqrt();
        radius * (std::f64::consts::TAU * self.uniform()).cos()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_published_splitmix64_sequence() {
        let mut random = Random::new(1234567);
        assert_eq!(random.next_u64(), 6457827717110365317);
        assert_eq!(random.next_u64(), 3203168211198807973);
    }
}
