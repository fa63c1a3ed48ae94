//! What can be learned from one many-valued column.

use super::block::{Block, Texts, scores};
use super::contrasts::{Contrast, Role};
use super::crossing::{Crossing, WHOLE};
use super::encoders::Derived;
use super::formula::Formula;
use super::lanes::{LANES, Lanes};
use super::means::{log_counts, prior_rows, shrunk_means};
use super::ridge::Ridge;
use super::topics::topics;
use super::wants::Form;
use super::words::Unit;
use crate::math::Random;

/// Where the tuning of the words' penalty starts.
const WORD_PENALTY: f32 = 2.0;

/// A derived column, as both doors give it.
pub struct Feature {
    pub derived: Derived,
    /// For new rows: positions among the blocks, each with a weight for every term.
    pub weights: Vec<(usize, Vec<f32>)>,
    /// For the training rows. Empty if there are no weights.
    pub values: Vec<f32>,
}

/// What all columns are judged against.
pub struct Syllabus {
    pub form: Form,
    pub crossing: Crossing,
    pub contrasts: Vec<Contrast>,
    /// What the plain columns leave of each chief contrast.
    pub remainders: Vec<Contrast>,
}

/// The blocks of a column that tell something, and the features made of them.
#[derive(Default)]
pub struct Lesson {
    /// Each with its penalty in a ridge regression.
    pub blocks: Vec<(Block, f32)>,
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

impl Syllabus {
    pub fn crossed(
        &self,
        column: Option<usize>,
        aspect: String,
        start: usize,
        blocks: &[&Block],
        weights: &[Vec<Lanes>],
    ) -> Feature {
        let values = self.crossing.out_of_fold(&scores(blocks, weights));
        Feature::of_lane(column, aspect, start, weights, WHOLE, values)
    }

    pub fn tells(&self, feature: &Feature, contrast: &Contrast) -> bool {
        contrast.is_foretold_by(&feature.values, &self.crossing)
    }

    /// Whether a quantity that never saw the target rises or falls with it.
    fn follows(&self, values: &[f32]) -> bool {
        let opposite: Vec<f32> = values.iter().map(|value| -value).collect();
        let all = self.contrasts.iter().take(1).chain(&self.remainders);
        all.into_iter().any(|one| {
            [values, &opposite]
                .iter()
                .any(|values| one.is_foretold_by(values, &self.crossing))
        })
    }

    /// The contrasts that are worth a regression.
    pub fn regressed(&self) -> impl Iterator<Item = &Contrast> {
        self.contrasts
            .iter()
            .filter(|contrast| match contrast.role {
                Role::Chief => true,
                Role::Spread => self.form.serves_trees() && !self.crossing.is_late(),
                Role::Share => false,
            })
    }

    /// Each label's means and count.
    pub fn of_labels(&self, column: usize, labels: Block, lesson: &mut Lesson) {
        let (start, crossing) = (lesson.blocks.len(), &self.crossing);
        let feature = |aspect: String, weights| {
            self.crossed(Some(column), aspect, start, &[&labels], &[weights])
        };
        let mean = |contrast: &Contrast| {
            let mean = feature(
                format!("mean {}", contrast.name),
                shrunk_means(&labels, contrast, crossing),
            );
            self.tells(&mean, contrast).then_some(mean)
        };
        let wanted = self
            .contrasts
            .iter()
            .filter(|contrast| contrast.role != Role::Spread);
        let mut features: Vec<_> = wanted.filter_map(mean).collect();
        let has_effect =
            !features.is_empty() || self.remainders.iter().any(|left| mean(left).is_some());
        let count = feature("count".into(), log_counts(&labels, crossing));
        if (has_effect && self.form.serves_trees()) || self.follows(&count.values) {
            features.push(count);
        }
        if has_effect || !features.is_empty() {
            let penalty = prior_rows(&labels, &self.remainders[0], crossing);
            lesson.features.extend(features);
            lesson.blocks.push((labels, penalty));
        }
    }

    /// The scores, the topics and the length of a column's texts.
    pub fn of_words(
        &self,
        texts: &Texts,
        units: &[Unit],
        random: &mut Random,
        lesson: &mut Lesson,
    ) {
        let (start, column) = (lesson.blocks.len(), Some(texts.column));
        let length = |text: &Option<u32>| {
            (text.map_or(0, |at| texts.all[at as usize].0.len()) as f32).ln_1p()
        };
        if self.follows(&Vec::from_iter(texts.of_row.iter().map(length))) {
            lesson.features.push(Feature::formula(
                column,
                "length".into(),
                Formula::Length(texts.column),
            ));
        }
        let mut blocks: Vec<_> = units
            .iter()
            .map(|&unit| Block::words(unit, texts))
            .collect();
        blocks.retain(|block| block.width() > 0);
        if blocks.is_empty() {
            return;
        }
        let ridge = Ridge {
            blocks: blocks.iter().collect(),
            penalties: vec![WORD_PENALTY; blocks.len()],
        };
        let ridge = ridge.tuned(&self.contrasts[0], &self.crossing);
        let score = |(at, contrast): (usize, &Contrast)| {
            let weights = ridge.fit(contrast, &self.crossing);
            let score = self.crossed(
                column,
                format!("{} by words", contrast.name),
                start,
                &ridge.blocks,
                &weights,
            );
            let mut judges = [contrast].into_iter().chain(self.remainders.get(at));
            judges
                .any(|judge| self.tells(&score, judge))
                .then_some(score)
        };
        let mut features: Vec<_> = self.regressed().enumerate().filter_map(score).collect();
        if features.is_empty() {
            return;
        }
        if self.form.serves_trees() && !self.crossing.is_late() {
            let directions = topics(&ridge.blocks, random);
            let scores = scores(&ridge.blocks, &directions);
            features.extend((0..LANES).map(|lane| {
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
        lesson.features.extend(features);
        lesson.blocks.extend(blocks.into_iter().zip(penalties));
    }
}
