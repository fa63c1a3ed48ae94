//! The predictor of every learner that is linear in the features.

use ndarray::{Array2, ArrayView2, s};
use serde::{Deserialize, Serialize};

use super::baselines::{Cuts, multinomial};
use super::{Block, Fit, FitError, Predictor, Shape, TargetShape, voted};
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
    /// The same, from the output of the row's own task. The last output serves unknown tasks.
    OwnNumber,
    /// The output of the row's own task is the log-odds of the later of two labels.
    OwnSign,
}

impl Linear {
    pub fn into_fit(mut self, report: FitReport) -> Result<Fit, FitError> {
        if report.status == Status::Failed || !self.map.is_sound(self.map.weights.nrows()) {
            return Err(FitError::Overflow);
        }
        if !self.map.weights.is_standard_layout() {
            self.map.weights = self.map.weights.as_standard_layout().into_owned();
        }
        Ok(Fit::new(self, report))
    }

    /// Features by the tasks that were fitted.
    pub fn task_weights(&self) -> ArrayView2<'_, f64> {
        let tasks = self.map.outputs() - usize::from(self.reads_tasks());
        self.map.weights.slice(s![.., ..tasks])
    }
}

#[typetag::serde(name = "linear")]
impl Predictor for Linear {
    fn predict(&self, block: Block) -> Vec<Prediction> {
        let (x, target) = (block.x, block.targets[0]);
        let only_output = || self.map.apply(x).into_raw_vec_and_offset().0;
        let own_output = || {
            let tasks: Vec<usize> = block.rows.iter().map(|&row| block.tasks[row]).collect();
            self.map.apply_own(x, &tasks)
        };
        vec![match &self.readout {
            Readout::Votes(ballot) => voted::vote(ballot, self.map.apply(x), block, target.kind),
            Readout::Softmax(ranks) => multinomial::predict(ranks, self.map.apply(x)),
            Readout::Cuts(cuts) => cuts.predict(only_output(), block.probabilities),
            Readout::Number => numbers(only_output(), target),
            Readout::OwnNumber => numbers(own_output(), target),
            Readout::OwnSign => signs(own_output()),
        }]
    }

    fn is_sound(&self, shape: Shape) -> bool {
        let (outputs, &[TargetShape { labels, .. }]) = (self.map.outputs(), shape.targets) else {
            return false;
        };
        self.map.is_sound(shape.width)
            && outputs > 0
            && match &self.readout {
                Readout::Votes(ballot) => ballot.is_sound(labels) && outputs == ballot.tasks(),
                Readout::Softmax(ranks) => ranks.is_sound(labels) && outputs == ranks.present.len(),
                Readout::Cuts(cuts) => cuts.is_sound(labels) && outputs == 1,
                Readout::Number => outputs == 1,
                Readout::OwnNumber => outputs == shape.tasks + 1,
                Readout::OwnSign => outputs == shape.tasks + 1 && labels == 2,
            }
    }

    fn reads_tasks(&self) -> bool {
        matches!(self.readout, Readout::OwnNumber | Readout::OwnSign)
    }

    fn linear(&self) -> Option<&Linear> {
        Some(self)
    }
}

/// Scores as they are for a real target, and otherwise rounded to the nearest label.
pub fn numbers(scores: Vec<f64>, target: TargetShape) -> Prediction {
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
