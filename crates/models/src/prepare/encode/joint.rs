//! One sparse regression over all columns, which credits each with what the others do not explain.

use std::ops::Range;

use rayon::prelude::*;

use super::cross_fit::CrossFit;
use super::means::shrunk_means;
use super::options::EncodingMode;
use super::ridge::Ridge;
use super::source::Source;
use super::target_encoding::{EncodedFeatures, Feature, TargetEncoding};
use super::targets::{EncodingTarget, Role};
use super::term_matrix::{TermMatrix, scores};
use crate::data::Dataset;

/// The regression takes this many plain columns: those that predict best on their own.
const MOST_PLAIN: usize = 32;
/// The ridge penalty of a bin or a small category.
const PLAIN_PENALTY: f32 = 10.0;

impl TargetEncoding {
    /// With the blocks of the `plain` sources that are worth regressing on. `None` if the
    /// targets do not vary.
    pub fn new(
        data: &Dataset,
        rows: &[usize],
        plain: Vec<Source>,
        mode: EncodingMode,
        cross_fit: CrossFit,
    ) -> Option<(Self, Vec<TermMatrix>)> {
        let targets = EncodingTarget::all(data, rows);
        let primaries = || targets.iter().filter(|target| target.role == Role::Primary);
        let block = |source| TermMatrix::indicators(source, &data.frame, rows);
        let mut plain: Vec<_> = plain.into_iter().map(|source| (0.0, source)).collect();
        if plain.len() > MOST_PLAIN {
            plain.par_iter_mut().for_each(|(z_score, source)| {
                let block = block(source.clone());
                let of_target = |target: &EncodingTarget| {
                    let means = scores(&[&block], &[shrunk_means(&block, target, &cross_fit)]);
                    cross_fit.z_score(&cross_fit.out_of_fold(&means), &target.values)
                };
                *z_score = primaries().map(of_target).fold(f64::MIN, f64::max);
            });
            plain.sort_by(|a, b| b.0.total_cmp(&a.0));
            plain.truncate(MOST_PLAIN);
        }
        let plain: Vec<_> = plain.into_iter().map(|(_, source)| block(source)).collect();
        let ridge = Ridge {
            blocks: plain.iter().collect(),
            penalties: vec![PLAIN_PENALTY; plain.len()],
        };
        let left = |target: &EncodingTarget| match plain.is_empty() {
            true => target.clone(),
            false => target.residual(
                &cross_fit.out_of_fold(&scores(&ridge.blocks, &ridge.fit(target, &cross_fit))),
            ),
        };
        let residuals: Vec<_> = primaries().map(left).collect();
        let encoding = Self {
            mode,
            cross_fit,
            targets,
            residuals,
        };
        (!encoding.residuals.is_empty()).then_some((encoding, plain))
    }

    /// Joins the features of the high-cardinality columns, and adds the scores of their joint
    /// regression.
    pub fn combine(
        &self,
        by_column: Vec<(usize, EncodedFeatures)>,
        plain: Vec<TermMatrix>,
    ) -> EncodedFeatures {
        let (mut all, mut spans) = (EncodedFeatures::default(), Vec::new());
        for (column, mut encoded) in by_column {
            let start = all.blocks.len();
            let weights = encoded
                .features
                .iter_mut()
                .flat_map(|feature| &mut feature.weights);
            weights.for_each(|(block, _)| *block += start);
            all.blocks.extend(encoded.blocks);
            all.features.extend(encoded.features);
            spans.extend((start < all.blocks.len()).then_some((column, start..all.blocks.len())));
        }
        if spans.is_empty() {
            return all;
        }
        let with_penalties = |block| (block, vec![PLAIN_PENALTY; self.residuals.len()]);
        all.blocks.extend(plain.into_iter().map(with_penalties));
        let features = |at: usize| {
            let (target, blocks) = (&self.targets[at], all.blocks.iter());
            let (blocks, penalties) = blocks.map(|(block, all)| (block, all[at])).unzip();
            let ridge = Ridge { blocks, penalties }.tuned(target, &self.cross_fit);
            let (weights, name) = (ridge.fit(target, &self.cross_fit), &target.name);
            let part = |(column, span): &(usize, Range<usize>)| {
                let (blocks, weights) = (&ridge.blocks[span.clone()], &weights[span.clone()]);
                self.cross_fitted(
                    Some(*column),
                    format!("effect on {name}"),
                    span.start,
                    blocks,
                    weights,
                )
            };
            let mut features: Vec<Feature> = spans.iter().map(part).collect();
            // A sum that took in the plain columns too made the trees worse.
            if self.mode.serves_trees() && spans.len() > 1 {
                let end = spans[spans.len() - 1].1.end;
                features.push(self.cross_fitted(
                    None,
                    format!("effects on {name}"),
                    0,
                    &ridge.blocks[..end],
                    &weights[..end],
                ));
            }
            features
        };
        let primaries = (0..self.residuals.len()).into_par_iter();
        let joint: Vec<_> = primaries.flat_map_iter(features).collect();
        all.features.extend(joint);
        all.features.retain(Feature::varies);
        all
    }
}
