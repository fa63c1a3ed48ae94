//! From targets to the outputs of trees, and back.

use ndarray::{Array2, ArrayView2, s};

use crate::contract::{Fit, FitError, ModelShape, Predictor, RowBatch, Training, WalkBatch};
use crate::data::{Target, TargetKind, TargetShape};
use crate::decide::RawPrediction;
use crate::neural::TargetScale;
use crate::ordinal::{CodeMatrix, Decomposition, Ranks};
use crate::trees::{Ensemble, Outcome, TreeTarget};

#[derive(Debug, PartialEq)]
pub struct Trees {
    /// One for each target. They take the groups' outputs in order.
    pub readouts: Vec<TreesReadout>,
    /// For each set of outputs that share their trees, the models that are averaged.
    pub groups: Vec<Vec<Ensemble>>,
}

#[derive(Debug, PartialEq)]
pub enum TreesReadout {
    /// An output between each two present ranks, or one for two classes.
    Thresholds(Ranks),
    /// An output for each present class.
    Classes(Ranks),
    Real(TargetScale),
}

impl TreesReadout {
    pub fn all(training: &Training) -> Result<Vec<Self>, FitError> {
        training.needs_values()?;
        let readout = |(at, target): (usize, &Target)| match target.kind {
            TargetKind::Real => Self::Real(TargetScale::of(&Vec::from_iter(training.values(at)))),
            kind => match training.ranks(at) {
                ranks if kind == TargetKind::Class && ranks.present.len() > 2 => {
                    Self::Classes(ranks)
                }
                ranks => Self::Thresholds(ranks),
            },
        };
        Ok(training
            .data
            .targets
            .iter()
            .enumerate()
            .map(readout)
            .collect())
    }

    fn outcome(&self) -> Outcome {
        match self {
            Self::Thresholds(ranks) => Outcome::Ranks(ranks.present.len()),
            Self::Classes(ranks) => Outcome::Classes(ranks.present.len()),
            Self::Real(_) => Outcome::Real,
        }
    }

    /// `None` if there is one label, and so nothing to learn.
    pub fn objective(&self, target: &Target, weight: Option<f64>) -> Option<TreeTarget> {
        let value = |&value: &f64| match self {
            _ if value.is_nan() => value,
            Self::Real(scale) => scale.standardise(value),
            Self::Thresholds(ranks) | Self::Classes(ranks) => {
                let position = ranks.present.binary_search(&(value as usize));
                position.map_or(f64::NAN, |position| position as f64)
            }
        };
        let (outcome, values) = (self.outcome(), target.values.iter().map(value).collect());
        (outcome.outputs() > 0).then_some(TreeTarget {
            outcome,
            values,
            weight,
        })
    }

    /// Rows by the labels' probabilities, or by the one real value.
    fn means(&self, outputs: ArrayView2<f64>) -> Array2<f64> {
        let (ranks, decomposition) = match self {
            Self::Real(scale) => return outputs.mapv(|z| scale.restore(z)),
            Self::Thresholds(ranks) => (ranks, Decomposition::Threshold),
            Self::Classes(ranks) => (ranks, Decomposition::OneAgainstAll),
        };
        let probabilities = outputs.t().as_standard_layout().into_owned();
        CodeMatrix::new(decomposition, ranks.clone()).probabilities(&probabilities)
    }

    fn ranks(&self) -> Option<&Ranks> {
        match self {
            Self::Real(_) => None,
            Self::Thresholds(ranks) | Self::Classes(ranks) => Some(ranks),
        }
    }
}

impl Trees {
    /// Its iterations are its trees.
    pub fn into_fit(self) -> Fit {
        let trees = self.groups.iter().flatten().map(Ensemble::rounds).sum();
        let mut fit = Fit::direct(self);
        fit.report.iterations = trees;
        fit
    }

    /// Each target's means, from rows by the outputs of all groups.
    pub(super) fn means(&self, outputs: ArrayView2<f64>) -> Vec<Array2<f64>> {
        let mut end = 0;
        let all = self.readouts.iter().map(|readout| {
            let start = end;
            end += readout.outcome().outputs();
            readout.means(outputs.slice(s![.., start..end]))
        });
        all.collect()
    }

    fn outputs(&self) -> usize {
        self.readouts
            .iter()
            .map(|one| one.outcome().outputs())
            .sum()
    }

    /// From the mean of the outputs that `predict` gives for each bag.
    fn average(
        &self,
        rows: usize,
        predict: impl Fn(&Ensemble) -> Array2<f64>,
    ) -> Vec<RawPrediction<'_>> {
        let (mut outputs, mut end) = (Array2::zeros((rows, self.outputs())), 0);
        for bags in &self.groups {
            let mut own = outputs.slice_mut(s![.., end..end + bags[0].outputs()]);
            bags.iter().for_each(|bag| own += &predict(bag));
            own /= bags.len() as f64;
            end += own.ncols();
        }
        let pairs = self.readouts.iter().zip(self.means(outputs.view()));
        pairs
            .map(|(readout, means)| RawPrediction::from_means(readout.ranks(), means))
            .collect()
    }
}

impl Predictor for Trees {
    fn predict(&self, batch: RowBatch) -> Vec<RawPrediction<'_>> {
        self.average(batch.x.nrows(), |bag| bag.predict(batch.x))
    }

    fn predict_walks(&self, batch: WalkBatch) -> Option<Vec<RawPrediction<'_>>> {
        let starts = batch.starts();
        Some(self.average(batch.rows(), |bag| {
            bag.predict_walks(batch.walks, starts.view())
        }))
    }

    fn mark_read(&self, is_read: &mut [bool]) {
        for bag in self.groups.iter().flatten() {
            let splits = bag.trees.iter().flat_map(|(tree, _)| tree.preorder());
            (splits.flatten())
                .for_each(|(feature, _)| is_read[bag.features.0[feature as usize].0] = true);
        }
    }

    fn validate(&self, shape: ModelShape) -> bool {
        let matches = |(readout, target): (&TreesReadout, &TargetShape)| match readout {
            TreesReadout::Real(scale) => target.kind == TargetKind::Real && scale.validate(),
            TreesReadout::Thresholds(ranks) | TreesReadout::Classes(ranks) => {
                ranks.validate(target.labels)
            }
        };
        let agree = |bags: &Vec<Ensemble>| {
            let fits =
                |bag: &Ensemble| bag.validate(shape.width) && bag.outputs() == bags[0].outputs();
            !bags.is_empty() && bags.iter().all(fits)
        };
        self.readouts.len() == shape.targets.len()
            && self.readouts.iter().zip(shape.targets).all(matches)
            && self.groups.iter().all(agree)
            && self
                .groups
                .iter()
                .map(|bags| bags[0].outputs())
                .sum::<usize>()
                == self.outputs()
    }
}
