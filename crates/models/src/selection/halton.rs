//! A scrambled Halton sequence, whose points spread more evenly than random ones.

use crate::math::{Purpose, Random, Seed};

/// A coordinate depends on the seed, the dimension and the point's number, and on nothing else.
pub struct Halton {
    /// For each dimension and each place of a number in its base, a permutation of the digits.
    permutations: Vec<Vec<Vec<usize>>>,
}

impl Halton {
    pub fn new(dimensions: usize, seed: u64) -> Self {
        let is_prime = |&n: &usize| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
        let of_dimension = |base: usize| {
            let (value, split) = (seed, base as u64);
            let random: &mut Random = &mut Seed { value, split }.stream(Purpose::Search);
            let shuffled = |_| {
                let mut digits = Vec::from_iter(0..base);
                random.shuffle(&mut digits);
                digits
            };
            (0..u32::MAX.ilog(base as u32)).map(shuffled).collect()
        };
        let bases = (2..).filter(is_prime).take(dimensions);
        Self {
            permutations: bases.map(of_dimension).collect(),
        }
    }

    /// Within (0, 1).
    pub fn coordinate(&self, point: usize, dimension: usize) -> f64 {
        let (mut rest, mut width, mut sum) = (point, 1.0, 0.0);
        for digits in &self.permutations[dimension] {
            width /= digits.len() as f64;
            sum += width * digits[rest % digits.len()] as f64;
            rest /= digits.len();
        }
        sum + width / 2.0
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_first_points_fall_one_in_each_cell() {
        for seed in 0..20 {
            let halton = Halton::new(3, seed);
            let cell = |point| {
                [(0, 4.0), (1, 3.0), (2, 5.0)]
                    .map(|(dimension, cells)| (halton.coordinate(point, dimension) * cells) as u8)
            };
            assert_eq!(BTreeSet::from_iter((0..60).map(cell)).len(), 60);
        }
        let first = |seed| Halton::new(1, seed).coordinate(0, 0);
        assert_ne!(first(1), first(2));
    }
}
