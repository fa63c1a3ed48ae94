//! Encoders, preprocessing, predictor and decision rule in sequence, as in a scikit-learn pipeline.

use ndarray::ArrayView2;

use super::batches::by_batches;
use super::predictor::{ModelShape, RowBatch, SharedPredictor};
use super::walk::{Walk, WalkBatch};
use crate::data::{Column, Dataset, Frame, MAX_RANKS, TargetKind, TargetShape};
use crate::decide::{DecideOptions, Decision};
use crate::metrics::Prediction;
use crate::prepare::Inputs;
use crate::prepare::encode::Encoders;

#[derive(Clone, Debug, PartialEq)]
pub struct Pipeline {
    pub targets: Vec<TargetShape>,
    /// Empty for the members of a stack, which share the stack's.
    pub encoders: Encoders,
    pub inputs: Inputs,
    pub predictor: SharedPredictor,
    pub decision: Decision,
    /// Whether the score is the expected gain, as it is within queries.
    pub scores_by_gain: bool,
}

impl Pipeline {
    /// A prediction of `rows` of the row-major `x`, which is encoded already, for each target.
    /// `tasks` has the task of every row of `x`, or is empty if the model reads none.
    pub fn predict(&self, x: ArrayView2<f64>, tasks: &[usize], rows: &[usize]) -> Vec<Prediction> {
        by_batches(rows.len(), &|part| {
            let rows = &rows[part];
            self.predict_features(self.inputs.matrix(x, rows).view(), tasks, rows)
        })
    }

    /// The same for rows that are not encoded yet.
    pub fn predict_frame(&self, frame: &Frame, tasks: &[usize], rows: &[usize]) -> Vec<Prediction> {
        if self.encoders.is_identity_on(frame) {
            return self.predict(frame.cells.view(), tasks, rows);
        }
        by_batches(rows.len(), &|part| {
            let x = self
                .inputs
                .of_all(self.encoders.transform(frame, &rows[part.clone()]));
            self.predict_features(x.view(), tasks, &rows[part])
        })
    }

    pub fn predict_rows(&self, data: &Dataset, rows: &[usize]) -> Vec<Prediction> {
        self.predict_frame(&data.frame, data.task_of_rows(), rows)
    }

    /// `x` has the features of `rows`, and of no others.
    pub(crate) fn predict_features(
        &self,
        x: ArrayView2<f64>,
        tasks: &[usize],
        rows: &[usize],
    ) -> Vec<Prediction> {
        let batch = RowBatch {
            x: x.view(),
            rows,
            tasks,
            targets: &self.targets,
        };
        self.predictor.decide(batch, self.decide_options())
    }

    /// A prediction of every row of some walks through encoded cells. `tasks` has the task of each
    /// row, or is empty if the model reads none.
    pub fn predict_walks(&self, walks: &[Walk], tasks: &[usize]) -> Vec<Prediction> {
        let batch = WalkBatch {
            walks,
            tasks,
            targets: &self.targets,
        };
        let Some(walks) = &self.inputs.of_walks(walks) else {
            return batch.by_rows(|x, rows| {
                self.predict_features(self.inputs.of_all(x).view(), tasks, rows)
            });
        };
        let batch = WalkBatch { walks, ..batch };
        match self.predictor.predict_walks(batch) {
            Some(all) => (all.into_iter().zip(&self.targets))
                .map(|(raw, &target)| raw.decide(target, self.decide_options()))
                .collect(),
            None => batch.by_rows(|x, rows| self.predict_features(x.view(), tasks, rows)),
        }
    }

    /// Marks the encoded columns that can change a prediction.
    pub fn mark_read(&self, is_read: &mut [bool]) {
        match self.inputs.preprocessor() {
            Some(_) => is_read.fill(true),
            None => self.predictor.mark_read(is_read),
        }
    }

    fn decide_options(&self) -> DecideOptions<'_> {
        DecideOptions {
            decision: &self.decision,
            probabilities: true,
            scores_by_gain: self.scores_by_gain,
        }
    }

    /// Whether a model that was read from a file can predict rows with these columns and tasks.
    pub fn validate(&self, columns: &[Column], tasks: usize) -> bool {
        let has_its_labels = |target: &TargetShape| {
            (target.kind == TargetKind::Real) == (target.labels == 0) && target.labels <= MAX_RANKS
        };
        if !self.encoders.validate(columns) {
            return false;
        }
        let columns = &self.encoders.columns(columns);
        !self.targets.is_empty()
            && self.targets.iter().all(has_its_labels)
            && self.inputs.validate(columns)
            && self.predictor.validate(ModelShape {
                columns,
                width: self.inputs.width(columns.len()),
                targets: &self.targets,
                tasks,
            })
    }
}
