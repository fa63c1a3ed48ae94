//! The predictor of every learner that is linear in the features.

use ndarray::{Array2, ArrayView2, s};
use serde::{Deserialize, Serialize};

use super::baselines::{Cuts, multinomial};
use super::{Decision, Fit, FitError, Predictor, TargetShape, voted};
use crate::data::TargetKind;
use crate::features::Affine;
use crate::metrics::Prediction;
use crate::optim::{FitReport, Status, sigmoid_in_place};
use crate::ordinal::{Ballot, Ranks};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Linear {
    pub map: Affine,
    pub readout: Readout,
}

/// How the map's outputs become a prediction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Readout {
    /// An output for each binary task.
    Votes(Ballot),
    /// An output for each present rank.
    Softmax(Ranks),
    /// One output, and where to cut it.
    Cuts(Cuts),
    /// One output: the value, rounded if the target has labels.
    Number,
    /// The same, from the output of the row's own group. The last output serves unknown groups.
    OwnNumber,
    /// The output of the row's own group is the log-odds of the later of two labels.
    OwnSign,
}

impl Linear {
    pub fn into_fit(mut self, report: FitReport) -> Result<Fit, FitError> {
        if report.status == Status::Failed || !self.map.is_sound(self.map.weights.nrows()) {
            return Err(FitError::overflow());
        }
        if !self.map.weights.is_standard_layout() {
            self.map.weights = self.map.weights.as_standard_layout().into_owned();
        }
        Ok(Fit {
            predictor: Predictor::Linear(self),
            report,
            histories: Vec::new(),
        })
    }

    pub fn predict(
        &self,
        x: ArrayView2<f64>,
        groups: &[usize],
        target: TargetShape,
        decision: Decision,
    ) -> Prediction {
        let only_output = || self.map.apply(x).into_raw_vec_and_offset().0;
        match &self.readout {
            Readout::Votes(ballot) => voted::vote(ballot, self.map.apply(x), decision, target.kind),
            Readout::Softmax(ranks) => multinomial::predict(ranks, self.map.apply(x)),
            Readout::Cuts(cuts) => cuts.predict(only_output(), decision),
            Readout::Number => numbers(only_output(), target),
            Readout::OwnNumber => numbers(self.map.apply_own(x, groups), target),
            Readout::OwnSign => signs(self.map.apply_own(x, groups)),
        }
    }

    pub fn reads_groups(&self) -> bool {
        matches!(self.readout, Readout::OwnNumber | Readout::OwnSign)
    }

    /// Features by the tasks that were fitted.
    pub fn task_weights(&self) -> ArrayView2<'_, f64> {
        let tasks = self.map.outputs() - usize::from(self.reads_groups());
        self.map.weights.slice(s![.., ..tasks])
    }

    pub fn is_sound(&self, width: usize, target: TargetShape, groups: usize) -> bool {
        let (outputs, labels) = (self.map.outputs(), target.labels);
        self.map.is_sound(width)
            && outputs > 0
            && match &self.readout {
                Readout::Votes(ballot) => ballot.is_sound(labels) && outputs == ballot.tasks(),
                Readout::Softmax(ranks) => ranks.is_sound(labels) && outputs == ranks.present.len(),
                Readout::Cuts(cuts) => cuts.is_sound(labels) && outputs == 1,
                Readout::Number => outputs == 1,
                Readout::OwnNumber => outputs == groups + 1,
                Readout::OwnSign => outputs == groups + 1 && labels == 2,
            }
    }
}

fn numbers(scores: Vec<f64>, target: TargetShape) -> Prediction {
    let highest = target.labels as f64 - 1.0;
    let value = |&score: &f64| match target.kind {
        TargetKind::Real => score,
        // A half goes to the lower rank, as every other tie does.
        _ => (score - 0.5).ceil().min(highest).max(0.0) + 0.0,
    };
    Prediction {
        values: scores.iter().map(value).collect(),
        scores,
        probabilities: None,
    }
}

fn signs(scores: Vec<f64>) -> Prediction {
    let mut chances: Vec<f64> = scores.iter().flat_map(|&score| [-score, score]).collect();
    sigmoid_in_place(&mut chances);
    Prediction {
        values: scores.iter().map(|&score| f64::from(score > 0.0)).collect(),
        probabilities: Array2::from_shape_vec((scores.len(), 2), chances).ok(),
        scores,
    }
}
