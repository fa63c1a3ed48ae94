//! A fitted model: from rows of the data to predictions.

use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::blocks::by_blocks;
use super::{Block, Decision, Fitted, Inputs, LearnedFeatures, Shape, TargetShape};
use crate::data::{Column, Dataset, TargetKind};
use crate::metrics::Prediction;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub targets: Vec<TargetShape>,
    pub inputs: Inputs,
    pub predictor: Fitted,
    pub decision: Decision,
    /// Whether the score is the expected gain, as it is within queries.
    #[serde(default)]
    pub scores_by_gain: bool,
}

impl Model {
    /// A prediction of `rows` of the row-major `x` for each target. `tasks` has the task of every
    /// row of `x`, or is empty if the model reads none.
    pub fn predict(&self, x: ArrayView2<f64>, tasks: &[usize], rows: &[usize]) -> Vec<Prediction> {
        by_blocks(rows.len(), &|part| {
            let rows = &rows[part];
            self.predict_features(self.inputs.matrix(x, rows).view(), tasks, rows)
        })
    }

    pub fn predict_rows(&self, data: &Dataset, rows: &[usize]) -> Vec<Prediction> {
        self.predict(data.x.view(), data.task_of_rows(), rows)
    }

    /// `x` has the features of `rows`, and of no others.
    pub(super) fn predict_features(
        &self,
        x: ArrayView2<f64>,
        tasks: &[usize],
        rows: &[usize],
    ) -> Vec<Prediction> {
        self.predictor.decide(Block {
            x: x.view(),
            rows,
            tasks,
            targets: &self.targets,
            decision: self.decision,
            probabilities: true,
            scores_by_gain: self.scores_by_gain,
        })
    }

    /// An orthonormal basis, in the data's own units, of the leading learned features.
    pub fn subspace(&self, dimensions: usize) -> Option<Array2<f64>> {
        let factors = ndarray::Array1::from(self.inputs.preparation()?.factors()?);
        let weights = &self.predictor.linear()?.task_weights() * &factors.insert_axis(Axis(1));
        let mut basis = LearnedFeatures::of(weights.view())?.directions;
        basis.slice_axis_inplace(Axis(1), (..dimensions.min(basis.ncols())).into());
        Some(basis.as_standard_layout().into_owned())
    }

    /// Whether a model that was read from a file can predict rows with these columns and tasks.
    pub fn is_sound(&self, columns: &[Column], tasks: usize) -> bool {
        let has_its_labels =
            |target: &TargetShape| (target.kind == TargetKind::Real) == (target.labels == 0);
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
