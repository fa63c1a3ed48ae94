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
use crate::data::MinSupport;
use crate::math::{F32_LANES, Lanes, Random};

/// Where the tuning of the words' penalty starts.
const WORD_PENALTY: f32 = 2.0;
/// A block's penalty in the joint regression is divided by its reliability, or at least by this.
const LEAST_RELIABILITY: f32 = 0.05;
/// A topic with this share of the texts' variance needs no effect of its own: it may change another
/// column's.
const MAJOR_TOPIC: f32 = 0.04;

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

/// The term matrices of a column, and the features made of them.
#[derive(Default)]
pub struct EncodedFeatures {
    /// Each with its ridge penalty for each primary target.
    pub blocks: Vec<(TermMatrix, Vec<f32>)>,
    pub features: Vec<Feature>,
}

impl Feature {
    pub fn formula(column: Option<usize>, aspect: String, formula: Formula) -> Self {
        Self {
            derived: Derived {
                column,
                aspect,
                formula: Some(formula),
                imputed: None,
            },
            weights: Vec::new(),
            values: Vec::new(),
        }
    }

    /// Whether it can tell two training rows apart.
    pub fn varies(&self) -> bool {
        self.derived.formula.is_some() || self.values.iter().any(|value| value.is_normal())
    }

    /// A row without terms is to take the mean of those `values` that are not 0.
    fn imputing(mut self, values: &[f32]) -> Self {
        let known = values.iter().filter(|value| value.is_normal());
        let sum: f64 = known.clone().copied().map(f64::from).sum();
        self.derived.imputed = Some(sum / known.count().max(1) as f64);
        self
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
                imputed: None,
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

    /// Whether values that were computed without the target are correlated with it.
    fn is_correlated(&self, values: &[f32]) -> bool {
        let opposite: Vec<f32> = values.iter().map(|value| -value).collect();
        self.primaries().flat_map(<[_; 2]>::from).any(|one| {
            [values, &opposite]
                .iter()
                .any(|values| one.reliability(values, &self.cross_fit) > 0.0)
        })
    }

    /// Each primary target, with its residual.
    pub fn primaries(&self) -> impl Iterator<Item = (&EncodingTarget, &EncodingTarget)> {
        self.targets.iter().zip(&self.residuals)
    }

    /// Each label's means and count.
    pub fn encode_labels(&self, column: usize, labels: TermMatrix, encoded: &mut EncodedFeatures) {
        let (start, cross_fit) = (encoded.blocks.len(), &self.cross_fit);
        let feature = |aspect: String, weights| {
            self.cross_fitted(Some(column), aspect, start, &[&labels], &[weights])
        };
        let mean = |target: &EncodingTarget| {
            let weights = shrunk_means(&labels, target, cross_fit);
            let mean = feature(format!("mean {}", target.name), weights);
            (target.reliability(&mean.values, cross_fit), mean)
        };
        let wanted = self.targets.iter().filter(|one| one.role != Role::Spread);
        let means = Vec::from_iter(wanted.map(mean));
        let (mut penalties, mut has_effect) = (Vec::new(), means.iter().any(|one| one.0 > 0.0));
        for (residual, (reliability, _)) in self.residuals.iter().zip(&means) {
            let reliability = reliability.max(mean(residual).0);
            has_effect |= reliability > 0.0;
            let prior = prior_rows(&labels, residual, cross_fit);
            penalties.push(prior / reliability.max(LEAST_RELIABILITY));
        }
        let means = means.into_iter().filter(|one| one.0 > 0.0);
        encoded.features.extend(means.map(|one| one.1));
        let count = feature("count".into(), log_counts(&labels, cross_fit));
        if (has_effect && self.mode.serves_trees()) || self.is_correlated(&count.values) {
            // Where some training rows have a rare label, a count of 0 has been learned.
            let values = count.values.clone();
            encoded.features.push(match values.contains(&0.0) {
                true => count,
                false => count.imputing(&values),
            });
        }
        encoded.blocks.push((labels, penalties));
    }

    /// The scores, the topics and the length of a column's texts.
    pub fn encode_words(
        &self,
        texts: &Texts,
        units: &[Unit],
        rule: &MinSupport,
        random: &mut Random,
        encoded: &mut EncodedFeatures,
    ) {
        let (start, column, cross_fit) =
            (encoded.blocks.len(), Some(texts.column), &self.cross_fit);
        let length = |text: &Option<u32>| {
            (text.map_or(0, |at| texts.all[at as usize].0.len()) as f32).ln_1p()
        };
        let lengths = Vec::from_iter(texts.of_row.iter().map(length));
        if self.is_correlated(&lengths) {
            let length = Feature::formula(column, "length".into(), Formula::Length(texts.column));
            encoded.features.push(length.imputing(&lengths));
        }
        let block = |&unit: &Unit| TermMatrix::words(unit, texts, rule);
        let owned = Vec::from_iter(units.iter().map(block).filter(|one| one.width() > 0));
        if owned.is_empty() {
            return;
        }
        let (blocks, mut penalties) = (Vec::from_iter(&owned), Vec::new());
        let mut ridge = Ridge {
            blocks: blocks.clone(),
            penalties: Vec::new(),
        };
        let mut has_effect = false;
        let has_spread = self.mode.serves_trees() && !cross_fit.is_past_deadline();
        for (at, target) in self.targets.iter().enumerate() {
            match target.role {
                Role::Primary => {
                    ridge.penalties = vec![WORD_PENALTY; blocks.len()];
                    ridge = ridge.tuned(target, cross_fit);
                }
                Role::Spread if has_spread => {}
                Role::Spread | Role::Threshold => continue,
            }
            let (aspect, weights) = (
                format!("{} by words", target.name),
                ridge.fit(target, cross_fit),
            );
            let score = self.cross_fitted(column, aspect, start, &blocks, &weights);
            let references = [target].into_iter().chain(self.residuals.get(at));
            let reliability = references
                .map(|reference| reference.reliability(&score.values, cross_fit))
                .fold(0.0, f32::max);
            encoded
                .features
                .extend((reliability > 0.0).then_some(score));
            has_effect |= reliability > 0.0;
            if target.role == Role::Primary {
                penalties.push(ridge.penalties[0] / reliability.max(LEAST_RELIABILITY));
            }
        }
        if self.mode.serves_trees() && !cross_fit.is_past_deadline() {
            let directions = topics(&blocks, random);
            let scores = scores(&blocks, &directions);
            let rows = Lanes::splat(scores.len() as f32);
            let means = Lanes::total(scores.iter().copied()).over(rows);
            let variances = Lanes::dot(&scores, &scores).over(rows) - means * means;
            // Each block gives a text a vector of unit length.
            let is_major = |lane: usize| variances.0[lane] >= MAJOR_TOPIC * blocks.len() as f32;
            for lane in (0..F32_LANES).filter(|&lane| has_effect || is_major(lane)) {
                let values = Vec::from_iter(scores.iter().map(|score| score.0[lane]));
                let aspect = format!("topic {}", lane + 1);
                let topic =
                    Feature::of_lane(column, aspect, start, &directions, lane, values.clone());
                encoded.features.push(topic.imputing(&values));
            }
        }
        let with_penalties = |block| (block, penalties.clone());
        encoded.blocks.extend(owned.into_iter().map(with_penalties));
    }
}
