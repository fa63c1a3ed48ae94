//! Sparse ridge regression by conjugate gradients, with a problem in each lane.

use super::cross_fit::CrossFit;
use super::lanes::{LANES, Lanes};
use super::targets::EncodingTarget;
use super::term_matrix::{TermMatrix, Weights, scores};
use crate::control::cancel::checkpoint;

/// Of the squared residual, as a share of the first. The scores are only inputs, so it is loose.
const TOLERANCE: f32 = 1e-4;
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
        let best = (0..LANES).max_by(|&a, &b| gain.0[a].total_cmp(&gain.0[b]));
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
        let penalty = |block: usize| factors * Lanes::splat(self.penalties[block]);
        let each = |of: &dyn Fn(usize) -> Vec<Lanes>| -> Weights {
            (0..self.blocks.len()).map(of).collect()
        };
        let scales = each(&|at| {
            let diagonal = self.blocks[at].sums_of_squares(&row_weights).into_iter();
            diagonal
                .map(|entry| Lanes::splat(1.0).over(entry + penalty(at)))
                .collect()
        });
        let mut residual = each(&|at| self.blocks[at].sums(&gradients));
        let mut weights = each(&|at| vec![Lanes::ZERO; self.blocks[at].width()]);
        let mut direction = weights.clone();
        let size = |residual: &Weights| {
            Lanes::total(residual.iter().zip(&scales).map(|(residual, scales)| {
                Lanes::total(
                    residual
                        .iter()
                        .zip(scales)
                        .map(|(&r, &scale)| r * r * scale),
                )
            }))
        };
        let (first, mut earlier) = (size(&residual), Lanes::ZERO);
        for step in 0..MOST_STEPS {
            checkpoint();
            let now = size(&residual);
            if now.over(first).0.iter().all(|&left| left <= TOLERANCE)
                || (step >= LEAST_STEPS && cross_fit.is_past_deadline())
            {
                break;
            }
            let kept = now.over(earlier);
            for ((direction, residual), scales) in direction.iter_mut().zip(&residual).zip(&scales)
            {
                for ((d, &r), &scale) in direction.iter_mut().zip(residual).zip(scales) {
                    *d = scale * r + kept * *d;
                }
            }
            let mut moved = scores(&self.blocks, &direction);
            moved
                .iter_mut()
                .zip(&row_weights)
                .for_each(|(score, &weight)| *score = *score * weight);
            let image = each(&|at| {
                let (mut sums, penalty) = (self.blocks[at].sums(&moved), penalty(at));
                sums.iter_mut()
                    .zip(&direction[at])
                    .for_each(|(sum, &d)| *sum += penalty * d);
                sums
            });
            let length = now.over(Lanes::total(
                direction.iter().zip(&image).map(|(d, i)| Lanes::dot(d, i)),
            ));
            add(&mut weights, length, &direction);
            add(&mut residual, Lanes::ZERO - length, &image);
            earlier = now;
        }
        weights
    }
}

fn add(sums: &mut Weights, factor: Lanes, terms: &Weights) {
    for (sums, terms) in sums.iter_mut().zip(terms) {
        sums.iter_mut()
            .zip(terms)
            .for_each(|(sum, &term)| *sum += factor * term);
    }
}
