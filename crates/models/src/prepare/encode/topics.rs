//! The leading singular directions of a column's terms, by subspace iteration.

use super::lanes::{LANES, Lanes};
use super::term_matrix::{TermMatrix, Weights, scores};
use crate::math::Random;

const ROUNDS: usize = 5;

/// A direction in each lane. They are orthonormal, or 0 where the terms span no more.
pub fn topics(blocks: &[&TermMatrix], random: &mut Random) -> Weights {
    let mut draw = |_| Lanes(std::array::from_fn(|_| random.uniform() as f32 - 0.5));
    let mut directions: Weights = blocks
        .iter()
        .map(|block| (0..block.width()).map(&mut draw).collect())
        .collect();
    for _ in 0..ROUNDS {
        let scores = scores(blocks, &directions);
        directions = blocks.iter().map(|block| block.sums(&scores)).collect();
        orthonormalise(&mut directions);
    }
    directions
}

/// By Gram and Schmidt.
fn orthonormalise(directions: &mut Weights) {
    /// A direction that keeps less than this share of its squared length is rounding noise.
    const NOISE: f32 = 1e-9;
    let products = |directions: &Weights, lane: usize| {
        Lanes::total(
            directions
                .iter()
                .flatten()
                .map(|&term| term * Lanes::splat(term.0[lane])),
        )
    };
    let lengths = Lanes::total(directions.iter().flatten().map(|&term| term * term));
    for lane in 0..LANES {
        let products = products(directions, lane);
        let length = products.0[lane];
        let scale = if length > NOISE * lengths.0[lane] {
            length.sqrt().recip()
        } else {
            0.0
        };
        for Lanes(term) in directions.iter_mut().flatten() {
            term[lane] *= scale;
            for later in lane + 1..LANES {
                term[later] -= products.0[later] * scale * term[lane];
            }
        }
    }
}
