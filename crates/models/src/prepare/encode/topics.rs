//! The leading singular directions of a column's terms.

use ndarray::Array2;

use super::term_matrix::{TermMatrix, Weights, scores, split_by_block};
use crate::math::{F32_LANES, Lanes, Random, subspace_iteration};

const ITERATIONS: usize = 5;

/// A direction in each lane. They are orthonormal, or 0 where the terms span no more.
pub fn topics(blocks: &[&TermMatrix], random: &mut Random) -> Weights {
    let shape = (blocks.iter().map(|block| block.width()).sum(), F32_LANES);
    let as_weights = |basis: &Array2<f64>| {
        let term = |at| Lanes(std::array::from_fn(|lane| basis[(at, lane)] as f32));
        split_by_block(blocks, &Vec::from_iter((0..shape.0).map(term)))
    };
    let multiply = |basis: &Array2<f64>| {
        let scores = scores(blocks, &as_weights(basis));
        let sums = Vec::from_iter(blocks.iter().flat_map(|block| block.sums(&scores)));
        Array2::from_shape_fn(shape, |(term, lane)| sums[term].0[lane].into())
    };
    let start = Array2::from_shape_simple_fn(shape, || random.uniform() - 0.5);
    as_weights(&subspace_iteration(start, ITERATIONS, multiply))
}
