//! A fitted model: from rows of the data to predictions.

use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::blocks::by_blocks;
use super::linear::Linear;
use super::{Decision, LearnedFeatures, Predictor, Settings, TargetShape};
use crate::data::{Column, Dataset, TargetKind};
use crate::features::Preparation;
use crate::metrics::Prediction;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub settings: Settings,
    pub targets: Vec<TargetShape>,
    pub preparation: Preparation,
    pub predictor: Predictor,
}

impl Model {
    /// A prediction of `rows` of the row-major `x` for each target. `groups` has the group of
    /// every row of `x`, or is empty if the model reads none.
    pub fn predict(&self, x: ArrayView2<f64>, groups: &[usize], rows: &[usize]) -> Vec<Prediction> {
        let decision = Decision::new(&self.settings, true);
        by_blocks(rows.len(), &|block| {
            let rows = &rows[block];
            let features = self.preparation.matrix(x, rows);
            let groups: Vec<usize> = rows
                .iter()
                .filter_map(|&row| groups.get(row))
                .copied()
                .collect();
            (self.predictor).predict(features.view(), &groups, &self.targets, decision)
        })
    }

    pub fn predict_rows(&self, data: &Dataset, rows: &[usize]) -> Vec<Prediction> {
        let groups = data.tasks.as_ref().map(|groups| &groups.of_row[..]);
        self.predict(data.x.view(), groups.unwrap_or_default(), rows)
    }

    pub fn linear(&self) -> Option<&Linear> {
        match &self.predictor {
            Predictor::Linear(linear) => Some(linear),
            _ => None,
        }
    }

    /// An orthonormal basis, in the data's own units, of the leading learned features.
    pub fn subspace(&self, dimensions: usize) -> Option<Array2<f64>> {
        let factors = ndarray::Array1::from(self.preparation.factors()?);
        let weights = &self.linear()?.task_weights() * &factors.insert_axis(Axis(1));
        let mut basis = LearnedFeatures::of(weights.view())?.directions;
        basis.slice_axis_inplace(Axis(1), (..dimensions.min(basis.ncols())).into());
        Some(basis.as_standard_layout().into_owned())
    }

    /// Whether a model that was read from a file can predict rows with these columns and groups.
    pub fn is_sound(&self, columns: &[Column], groups: usize) -> bool {
        let has_its_labels =
            |target: &TargetShape| (target.kind == TargetKind::Real) == (target.labels == 0);
        !self.targets.is_empty()
            && self.targets.iter().all(has_its_labels)
            && self.preparation.is_sound(columns)
            && (self.predictor).is_sound(self.preparation.width(), &self.targets, groups)
    }
}
