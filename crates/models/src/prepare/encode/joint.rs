//! One sparse regression over all columns, which credits each with what the others do not explain.

use std::ops::Range;

use rayon::prelude::*;

use super::block::{Block, scores};
use super::contrasts::{Contrast, Role};
use super::crossing::Crossing;
use super::lessons::{Feature, Lesson, Syllabus};
use super::means::shrunk_means;
use super::ridge::Ridge;
use super::source::Source;
use super::wants::Form;
use crate::data::Dataset;

/// The regression takes this many plain columns, those that tell most by themselves.
const MOST_PLAIN: usize = 32;
/// Of a bin or a small category.
const PLAIN_PENALTY: f32 = 10.0;

impl Syllabus {
    /// With the blocks of the `plain` sources that are worth regressing on. `None` if the
    /// targets do not vary.
    pub fn new(
        data: &Dataset,
        rows: &[usize],
        plain: Vec<Source>,
        form: Form,
        crossing: Crossing,
    ) -> Option<(Self, Vec<Block>)> {
        let contrasts = Contrast::all(data, rows);
        let first = contrasts.first()?;
        let block = |source| Block::indicators(source, &data.frame, rows);
        let mut plain: Vec<_> = plain.into_iter().map(|source| (0.0, source)).collect();
        if plain.len() > MOST_PLAIN {
            plain.par_iter_mut().for_each(|(evidence, source)| {
                let block = block(source.clone());
                let means = scores(&[&block], &[shrunk_means(&block, first, &crossing)]);
                *evidence = crossing.evidence(&crossing.out_of_fold(&means), &first.values);
            });
            plain.sort_by(|a, b| b.0.total_cmp(&a.0));
            plain.truncate(MOST_PLAIN);
        }
        let plain: Vec<_> = plain.into_iter().map(|(_, source)| block(source)).collect();
        let ridge = Ridge {
            blocks: plain.iter().collect(),
            penalties: vec![PLAIN_PENALTY; plain.len()],
        };
        let left = |contrast: &Contrast| match plain.is_empty() {
            true => contrast.clone(),
            false => contrast.less(
                &crossing.out_of_fold(&scores(&ridge.blocks, &ridge.fit(contrast, &crossing))),
            ),
        };
        let chiefs = contrasts
            .iter()
            .filter(|contrast| contrast.role == Role::Chief);
        let remainders: Vec<_> = chiefs.map(left).collect();
        let syllabus = Self {
            form,
            crossing,
            contrasts,
            remainders,
        };
        (!syllabus.remainders.is_empty()).then_some((syllabus, plain))
    }

    /// The lessons of the many-valued columns as one, with the joint scores and each column's part.
    pub fn together(&self, lessons: Vec<(usize, Lesson)>, plain: Vec<Block>) -> Lesson {
        let (mut all, mut spans) = (Lesson::default(), Vec::new());
        for (column, mut lesson) in lessons {
            let start = all.blocks.len();
            let weights = lesson
                .features
                .iter_mut()
                .flat_map(|feature| &mut feature.weights);
            weights.for_each(|(block, _)| *block += start);
            all.blocks.extend(lesson.blocks);
            all.features.extend(lesson.features);
            spans.extend((start < all.blocks.len()).then_some((column, start..all.blocks.len())));
        }
        if spans.is_empty() {
            return all;
        }
        all.blocks
            .extend(plain.into_iter().map(|block| (block, PLAIN_PENALTY)));
        let (blocks, penalties) = all
            .blocks
            .iter()
            .map(|(block, penalty)| (block, *penalty))
            .unzip();
        let ridge = Ridge { blocks, penalties }.tuned(&self.contrasts[0], &self.crossing);
        let features = |contrast: &&Contrast| {
            let (weights, name) = (ridge.fit(contrast, &self.crossing), &contrast.name);
            let part = |(column, span): &(usize, Range<usize>)| {
                let (blocks, weights) = (&ridge.blocks[span.clone()], &weights[span.clone()]);
                self.crossed(
                    Some(*column),
                    format!("effect on {name}"),
                    span.start,
                    blocks,
                    weights,
                )
            };
            let mut features: Vec<Feature> = spans.iter().map(part).collect();
            // A sum that took in the plain columns too made the trees worse.
            if self.form.serves_trees() && spans.len() > 1 {
                let end = spans[spans.len() - 1].1.end;
                features.push(self.crossed(
                    None,
                    format!("effects on {name}"),
                    0,
                    &ridge.blocks[..end],
                    &weights[..end],
                ));
            }
            features
        };
        let is_chief = |contrast: &&Contrast| contrast.role == Role::Chief;
        let chiefs: Vec<_> = self.contrasts.iter().filter(is_chief).collect();
        let joint: Vec<_> = chiefs.par_iter().flat_map_iter(features).collect();
        all.features.extend(joint);
        all
    }
}
