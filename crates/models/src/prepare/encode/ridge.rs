//! Sparse ridge regression by conjugate gradients, with a problem in each lane.

use super::cross_fit::CrossFit;
use super::targets::EncodingTarget;
use super::term_matrix::{TermMatrix, Weights, scores, split_by_block};
use crate::math::{F32_LANES, Lanes, conjugate_gradient};

/// Of the squared residual, as a share of the first. The scores are only inputs, so it is loose.
const TOLERANCE: f64 = 1e-4;
const MOST_STEPS: usize = 40;
/// Even a fit that is out of time takes these.
const LEAST_STEPS: usize = 2;
/// What the penalties may be multiplied by.
const FACTORS: Lanes = Lanes([0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0]);

/// Minimises the weighted squared error, plus each block's penalty times its squared weights.
pub struct Ridge<'a> {
    pub blocks: Vec<&'a TermMatrix>,
    pub penalties: Vec<f32>,
}

impl Ridge<'_> {
    /// A model for each fold, and one of all rows.
    pub fn fit(&self, target: &EncodingTarget, cross_fit: &CrossFit) -> Weights {
        self.solve(
            target,
            &cross_fit.fold_weights,
            Lanes::splat(1.0),
            cross_fit,
        )
    }

    /// With the multiple of its penalties whose scores follow `target` best in the last fold.
    pub fn tuned(mut self, target: &EncodingTarget, cross_fit: &CrossFit) -> Self {
        if cross_fit.is_past_deadline() {
            return self;
        }
        let of_last = |weights: &Lanes| Lanes::splat(weights.0[cross_fit.last]);
        let fold_weights: Vec<_> = cross_fit.fold_weights.iter().map(of_last).collect();
        let scores = scores(
            &self.blocks,
            &self.solve(target, &fold_weights, FACTORS, cross_fit),
        );
        let tested =
            (0..scores.len()).map(|place| Lanes::splat(cross_fit.weight_in_last_test(place)));
        let (weights, gradients) = target.centred(&Vec::from_iter(tested));
        let squares = Lanes::total(
            weights
                .iter()
                .zip(&scores)
                .map(|(&weight, &score)| weight * score * score),
        );
        let gain = Lanes::splat(2.0) * Lanes::dot(&gradients, &scores) - squares;
        let best = (0..F32_LANES).max_by(|&a, &b| gain.0[a].total_cmp(&gain.0[b]));
        let factor = FACTORS.0[best.expect("there are lanes")];
        self.penalties
            .iter_mut()
            .for_each(|penalty| *penalty *= factor);
        self
    }

    fn solve(
        &self,
        target: &EncodingTarget,
        fold_weights: &[Lanes],
        factors: Lanes,
        cross_fit: &CrossFit,
    ) -> Weights {
        let (row_weights, gradients) = target.centred(fold_weights);
        let blocks = &self.blocks;
        let of_terms = |(block, &penalty): (&&TermMatrix, &f32)| {
            std::iter::repeat_n(factors * Lanes::splat(penalty), block.width())
        };
        let penalties = || blocks.iter().zip(&self.penalties).flat_map(of_terms);
        let diagonal = blocks
            .iter()
            .flat_map(|block| block.sums_of_squares(&row_weights));
        let invert = |(entry, penalty): (Lanes, Lanes)| Lanes::splat(1.0).over(entry + penalty);
        let multiply = |direction: &[Lanes], out: &mut [Lanes]| {
            let mut scores = scores(blocks, &split_by_block(blocks, direction));
            (scores.iter_mut().zip(&row_weights)).for_each(|(score, &w)| *score = *score * w);
            let sums = blocks.iter().flat_map(|block| block.sums(&scores));
            for (at, (sum, penalty)) in sums.zip(penalties()).enumerate() {
                out[at] = sum + penalty * direction[at];
            }
        };
        let weights = conjugate_gradient(
            &mut Vec::from_iter(blocks.iter().flat_map(|block| block.sums(&gradients))),
            &Vec::from_iter(diagonal.zip(penalties()).map(invert)),
            1,
            multiply,
            |step, left| {
                left <= TOLERANCE
                    || step == MOST_STEPS
                    || (step >= LEAST_STEPS && cross_fit.is_past_deadline())
            },
        );
        split_by_block(blocks, &weights)
    }
}
