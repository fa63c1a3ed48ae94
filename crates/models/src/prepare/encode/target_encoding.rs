//! Target encoding of one high-cardinality or text column.

use super::cross_fit::{ALL_ROWS, CrossFit};
use super::encoders::Derived;
use super::formula::Formula;
use super::means::{log_counts, prior_rows, shrunk_means};
use super::options::EncodingMode;
use super::ridge::Ridge;
use super::targets::{EncodingTarget, Role};
use super::term_matrix::{TermMatrix, Texts, scores};
use super::topics::topics;
use super::words::Unit;
use crate::math::Random;
use crate::math::{F32_LANES, Lanes};

/// Where the tuning of the words' penalty starts.
const WORD_PENALTY: f32 = 2.0;

/// A derived column: its weights for `transform`, and its values for `fit_transform`.
pub struct Feature {
    pub derived: Derived,
    /// For new rows: positions among the blocks, each with a weight for every term.
    pub weights: Vec<(usize, Vec<f32>)>,
    /// For the training rows. Empty if there are no weights.
    pub values: Vec<f32>,
}

/// What the target encoding of all columns shares.
pub struct TargetEncoding {
    pub mode: EncodingMode,
    pub cross_fit: CrossFit,
    pub targets: Vec<EncodingTarget>,
    /// The residual of each primary target after regressing on the plain columns.
    pub residuals: Vec<EncodingTarget>,
}

/// The term matrices of a column that predict a target, and the features made of them.
#[derive(Default)]
pub struct EncodedFeatures {
    /// Each with its penalty in a ridge regression.
    pub blocks: Vec<(TermMatrix, f32)>,
    pub features: Vec<Feature>,
}

impl Feature {
    pub fn formula(column: Option<usize>, aspect: String, formula: Formula) -> Self {
        Self {
            derived: Derived {
                column,
                aspect,
                formula: Some(formula),
            },
            weights: Vec::new(),
            values: Vec::new(),
        }
    }

    /// From one lane of the weights of some blocks, of which the first is at `start`.
    fn of_lane(
        column: Option<usize>,
        aspect: String,
        start: usize,
        weights: &[Vec<Lanes>],
        lane: usize,
        values: Vec<f32>,
    ) -> Self {
        let pick = |weights: &Vec<Lanes>| weights.iter().map(|term| term.0[lane]).collect();
        Self {
            derived: Derived {
                column,
                aspect,
                formula: None,
            },
            weights: (start..).zip(weights.iter().map(pick)).collect(),
            values,
        }
    }
}

impl TargetEncoding {
    pub fn cross_fitted(
        &self,
        column: Option<usize>,
        aspect: String,
        start: usize,
        blocks: &[&TermMatrix],
        weights: &[Vec<Lanes>],
    ) -> Feature {
        let values = self.cross_fit.out_of_fold(&scores(blocks, weights));
        Feature::of_lane(column, aspect, start, weights, ALL_ROWS, values)
    }

    pub fn predicts(&self, feature: &Feature, target: &EncodingTarget) -> bool {
        target.is_predicted_by(&feature.values, &self.cross_fit)
    }

    /// Whether values that were computed without the target are correlated with it.
    fn is_correlated(&self, values: &[f32]) -> bool {
        let opposite: Vec<f32> = values.iter().map(|value| -value).collect();
        let all = self.targets.iter().take(1).chain(&self.residuals);
        all.into_iter().any(|one| {
            [values, &opposite]
                .iter()
                .any(|values| one.is_predicted_by(values, &self.cross_fit))
        })
    }

    /// The encoding targets that get a regression.
    pub fn regression_targets(&self) -> impl Iterator<Item = &EncodingTarget> {
        self.targets.iter().filter(|target| match target.role {
            Role::Primary => true,
            Role::Spread => self.mode.serves_trees() && !self.cross_fit.is_past_deadline(),
            Role::Threshold => false,
        })
    }

    /// Each label's means and count.
    pub fn encode_labels(&self, column: usize, labels: TermMatrix, encoded: &mut EncodedFeatures) {
        let (start, cross_fit) = (encoded.blocks.len(), &self.cross_fit);
        let feature = |aspect: String, weights| {
            self.cross_fitted(Some(column), aspect, start, &[&labels], &[weights])
        };
        let mean = |target: &EncodingTarget| {
            let mean = feature(
                format!("mean {}", target.name),
                shrunk_means(&labels, target, cross_fit),
            );
            self.predicts(&mean, target).then_some(mean)
        };
        let wanted = self
            .targets
            .iter()
            .filter(|target| target.role != Role::Spread);
        let mut features: Vec<_> = wanted.filter_map(mean).collect();
        let has_effect =
            !features.is_empty() || self.residuals.iter().any(|left| mean(left).is_some());
        let count = feature("count".into(), log_counts(&labels, cross_fit));
        if (has_effect && self.mode.serves_trees()) || self.is_correlated(&count.values) {
            features.push(count);
        }
        if has_effect || !features.is_empty() {
            let penalty = prior_rows(&labels, &self.residuals[0], cross_fit);
            encoded.features.extend(features);
            encoded.blocks.push((labels, penalty));
        }
    }

    /// The scores, the topics and the length of a column's texts.
    pub fn encode_words(
        &self,
        texts: &Texts,
        units: &[Unit],
        random: &mut Random,
        encoded: &mut EncodedFeatures,
    ) {
        let (start, column) = (encoded.blocks.len(), Some(texts.column));
        let length = |text: &Option<u32>| {
            (text.map_or(0, |at| texts.all[at as usize].0.len()) as f32).ln_1p()
        };
        if self.is_correlated(&Vec::from_iter(texts.of_row.iter().map(length))) {
            encoded.features.push(Feature::formula(
                column,
                "length".into(),
                Formula::Length(texts.column),
            ));
        }
        let mut blocks: Vec<_> = units
            .iter()
            .map(|&unit| TermMatrix::words(unit, texts))
            .collect();
        blocks.retain(|block| block.width() > 0);
        if blocks.is_empty() {
            return;
        }
        let ridge = Ridge {
            blocks: blocks.iter().collect(),
            penalties: vec![WORD_PENALTY; blocks.len()],
        };
        let ridge = ridge.tuned(&self.targets[0], &self.cross_fit);
        let score = |(at, target): (usize, &EncodingTarget)| {
            let weights = ridge.fit(target, &self.cross_fit);
            let score = self.cross_fitted(
                column,
                format!("{} by words", target.name),
                start,
                &ridge.blocks,
                &weights,
            );
            let mut references = [target].into_iter().chain(self.residuals.get(at));
            references
                .any(|reference| self.predicts(&score, reference))
                .then_some(score)
        };
        let mut features: Vec<_> = self
            .regression_targets()
            .enumerate()
            .filter_map(score)
            .collect();
        if features.is_empty() {
            return;
        }
        if self.mode.serves_trees() && !self.cross_fit.is_past_deadline() {
            let directions = topics(&ridge.blocks, random);
            let scores = scores(&ridge.blocks, &directions);
            features.extend((0..F32_LANES).map(|lane| {
                let values = scores.iter().map(|score| score.0[lane]).collect();
                Feature::of_lane(
                    column,
                    format!("topic {}", lane + 1),
                    start,
                    &directions,
                    lane,
                    values,
                )
            }));
        }
        let penalties = ridge.penalties;
        encoded.features.extend(features);
        encoded.blocks.extend(blocks.into_iter().zip(penalties));
    }
}
