//! A predictor between its encoders and its decision: from rows of a frame to predictions.

use ndarray::ArrayView2;

use super::blocks::by_blocks;
use super::predictor::{Block, Fitted, Shape};
use crate::data::{Column, Dataset, MAX_RANKS, TargetKind, TargetShape};
use crate::decide::{Decision, Request};
use crate::metrics::Prediction;
use crate::prepare::Inputs;

#[derive(Clone, Debug, PartialEq)]
pub struct Pipeline {
    pub targets: Vec<TargetShape>,
    pub inputs: Inputs,
    pub predictor: Fitted,
    pub decision: Decision,
    /// Whether the score is the expected gain, as it is within queries.
    pub scores_by_gain: bool,
}

impl Pipeline {
    /// A prediction of `rows` of the row-major `x` for each target. `tasks` has the task of every
    /// row of `x`, or is empty if the model reads none.
    pub fn predict(&self, x: ArrayView2<f64>, tasks: &[usize], rows: &[usize]) -> Vec<Prediction> {
        by_blocks(rows.len(), &|part| {
            let rows = &rows[part];
            self.predict_features(self.inputs.matrix(x, rows).view(), tasks, rows)
        })
    }

    pub fn predict_rows(&self, data: &Dataset, rows: &[usize]) -> Vec<Prediction> {
        self.predict(data.frame.cells.view(), data.task_of_rows(), rows)
    }

    /// `x` has the features of `rows`, and of no others.
    pub(crate) fn predict_features(
        &self,
        x: ArrayView2<f64>,
        tasks: &[usize],
        rows: &[usize],
    ) -> Vec<Prediction> {
        let block = Block {
            x: x.view(),
            rows,
            tasks,
            targets: &self.targets,
        };
        let request = Request {
            decision: &self.decision,
            probabilities: true,
            scores_by_gain: self.scores_by_gain,
        };
        self.predictor.decide(block, request)
    }

    /// Whether a model that was read from a file can predict rows with these columns and tasks.
    pub fn is_sound(&self, columns: &[Column], tasks: usize) -> bool {
        let has_its_labels = |target: &TargetShape| {
            (target.kind == TargetKind::Real) == (target.labels == 0) && target.labels <= MAX_RANKS
        };
        !self.targets.is_empty()
            && self.targets.iter().all(has_its_labels)
            && self.inputs.is_sound(columns)
            && self.predictor.is_sound(Shape {
                columns,
                width: self.inputs.width(columns.len()),
                targets: &self.targets,
                tasks,
            })
    }
}
