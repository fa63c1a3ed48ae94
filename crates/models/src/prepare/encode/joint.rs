//! One sparse regression over all columns, which credits each with what the others do not explain.

use std::ops::Range;

use rayon::prelude::*;

use super::cross_fit::CrossFit;
use super::interactions::PairSearch;
use super::means::shrunk_means;
use super::options::EncodingMode;
use super::ridge::Ridge;
use super::source::Source;
use super::target_encoding::{EncodedFeatures, Feature, TargetEncoding};
use super::targets::{EncodingTarget, Role};
use super::term_matrix::{TermMatrix, Weights, scores};
use crate::data::Dataset;
use crate::math::Lanes;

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
    /// regression, with the pairs that `search` finds.
    pub fn combine(
        &self,
        by_column: Vec<(usize, EncodedFeatures)>,
        plain: Vec<TermMatrix>,
        search: Option<PairSearch>,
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
        if (spans.is_empty() && search.is_none()) || self.mode == EncodingMode::Factors {
            all.features.retain(Feature::varies);
            return all;
        }
        let end = all.blocks.len();
        let with_penalties = |block| (block, vec![PLAIN_PENALTY; self.residuals.len()]);
        all.blocks.extend(plain.into_iter().map(with_penalties));
        let regress = |at: usize| {
            let (blocks, penalties) = all.blocks.iter().map(|one| (&one.0, one.1[at])).unzip();
            let mut ridge = Ridge { blocks, penalties };
            if !spans.is_empty() {
                ridge = ridge.tuned(&self.targets[at], &self.cross_fit);
            }
            let weights = ridge.fit(&self.targets[at], &self.cross_fit);
            (ridge, weights)
        };
        let primaries = (0..self.residuals.len()).into_par_iter();
        let fits: Vec<_> = primaries.map(regress).collect();
        let search = search.filter(|_| !self.cross_fit.is_past_deadline());
        let pairs = search.map_or(Vec::new(), |search| {
            let labels = spans.iter().map(|(_, span)| &all.blocks[span.start].0);
            let plain = all.blocks[end..].iter().map(|one| &one.0);
            let fitted = scores(&fits[0].0.blocks, &fits[0].1);
            search.choose(labels, plain, &self.targets[0], fitted, &self.cross_fit)
        });
        let paired = all.blocks.len()..all.blocks.len() + pairs.len();
        let features = |((mut ridge, mut weights), target): ((Ridge, Weights), &EncodingTarget)| {
            if !pairs.is_empty() {
                ridge.blocks.extend(pairs.iter().map(|pair| &pair.block));
                (ridge.penalties).extend(pairs.iter().map(|pair| pair.penalty));
                weights = ridge.fit(target, &self.cross_fit);
            }
            let sum = |column, what: &str, blocks: Vec<usize>| {
                let aspect = format!("{what} on {}", target.name);
                self.sum_of_blocks(column, aspect, &ridge, &weights, &blocks)
            };
            let of_column = |(column, span): &(usize, Range<usize>)| {
                sum(Some(*column), "effect", span.clone().collect())
            };
            let mut features = Vec::from_iter(spans.iter().map(of_column));
            for (pair, at) in pairs.iter().zip(paired.clone()) {
                features.push(sum(None, &format!("effect of {}", pair.name), vec![at]));
            }
            // A sum that took in the plain columns too made the trees worse.
            if self.mode.serves_trees() && features.len() > 1 {
                let blocks = (0..end).chain(paired.clone());
                features.push(sum(None, "effects", blocks.collect()));
            }
            features
        };
        let fits = fits.into_par_iter().zip(&self.targets);
        let joint: Vec<_> = fits.flat_map_iter(features).collect();
        all.features.extend(joint);
        all.features.retain(Feature::varies);
        (all.blocks).extend(pairs.into_iter().map(|pair| (pair.block, Vec::new())));
        all
    }

    /// The part of a regression's score that comes from its blocks at these `positions`.
    fn sum_of_blocks(
        &self,
        column: Option<usize>,
        aspect: String,
        ridge: &Ridge,
        weights: &[Vec<Lanes>],
        positions: &[usize],
    ) -> Feature {
        let own = |&at: &usize| (ridge.blocks[at], weights[at].clone());
        let (blocks, weights): (Vec<_>, Vec<_>) = positions.iter().map(own).unzip();
        let mut feature = self.cross_fitted(column, aspect, 0, &blocks, &weights);
        (feature.weights.iter_mut().zip(positions)).for_each(|(one, &at)| one.0 = at);
        feature
    }
}
