//! The weighted mean of the members' fold models.

use ndarray::{Array2, ArrayView2};

use crate::contract::{ModelShape, Pipeline, Predictor, RowBatch, WalkBatch};
use crate::data::{Column, TargetKind, TargetShape};
use crate::decide::RawPrediction;
use crate::metrics::Prediction;
use crate::ordinal::Ranks;

#[derive(Debug, PartialEq)]
pub struct Stacked {
    /// For each target that has labels.
    pub ranks: Vec<Option<Ranks>>,
    pub parts: Vec<StackMember>,
}

/// A member with some weight.
#[derive(Debug, Default, PartialEq)]
pub struct StackMember {
    /// For each target.
    pub weights: Vec<f64>,
    /// For each target of which the member gives only a score, a map from that to probabilities.
    pub calibrators: Vec<Option<Pipeline>>,
    pub models: Vec<Pipeline>,
}

/// What is averaged: rows by the probabilities of `labels` labels, or by one number if there are none.
pub fn means(prediction: &Prediction, calibrator: Option<&Pipeline>, labels: usize) -> Array2<f64> {
    let rows = prediction.values.len();
    let scores = ArrayView2::from_shape((rows, 1), &prediction.scores).expect("one for each row");
    let calibrated = || {
        calibrator?
            .predict(scores, &[], &Vec::from_iter(0..rows))
            .remove(0)
            .probabilities
    };
    let certain = |(row, label): (usize, usize)| match labels {
        0 => prediction.values[row],
        _ => f64::from(prediction.values[row] == label as f64),
    };
    (prediction.probabilities.clone().or_else(calibrated))
        .unwrap_or_else(|| Array2::from_shape_fn((rows, labels.max(1)), certain))
}

impl Stacked {
    /// The weighted mean of what `predict` gives for each model.
    fn average(
        &self,
        rows: usize,
        targets: &[TargetShape],
        predict: impl Fn(&Pipeline) -> Vec<Prediction>,
    ) -> Vec<RawPrediction<'_>> {
        let zeros = |target: &TargetShape| Array2::zeros((rows, target.labels.max(1)));
        let mut sums: Vec<Array2<f64>> = targets.iter().map(zeros).collect();
        for part in &self.parts {
            for model in &part.models {
                let predictions = predict(model);
                for (at, (sum, prediction)) in sums.iter_mut().zip(&predictions).enumerate() {
                    let means = means(
                        prediction,
                        part.calibrators[at].as_ref(),
                        targets[at].labels,
                    );
                    sum.scaled_add(part.weights[at] / part.models.len() as f64, &means);
                }
            }
        }
        (self.ranks.iter().zip(sums))
            .map(|(ranks, sum)| RawPrediction::from_means(ranks.as_ref(), sum))
            .collect()
    }
}

impl Predictor for Stacked {
    fn predict(&self, batch: RowBatch) -> Vec<RawPrediction<'_>> {
        let positions = Vec::from_iter(0..batch.rows.len());
        self.average(positions.len(), batch.targets, |model| {
            let x = model.inputs.matrix(batch.x, &positions);
            model.predict_features(x.view(), batch.tasks, batch.rows)
        })
    }

    fn predict_walks(&self, batch: WalkBatch) -> Option<Vec<RawPrediction<'_>>> {
        let predict = |model: &Pipeline| model.predict_walks(batch.walks, batch.tasks);
        Some(self.average(batch.rows(), batch.targets, predict))
    }

    fn mark_read(&self, is_read: &mut [bool]) {
        let models = self.parts.iter().flat_map(|part| &part.models);
        models.for_each(|model| model.mark_read(is_read));
    }

    fn validate(&self, shape: ModelShape) -> bool {
        let targets = shape.targets;
        let score = [Column::number(String::new())];
        let has_ranks = |(ranks, target): (&Option<Ranks>, &TargetShape)| match ranks {
            Some(ranks) => ranks.validate(target.labels),
            None => target.kind == TargetKind::Real,
        };
        let has_calibrator = |(calibrator, &target): (&Option<Pipeline>, &TargetShape)| {
            calibrator.iter().all(|calibrator| {
                calibrator.targets == [target]
                    && !calibrator.predictor.reads_tasks()
                    && calibrator.validate(&score, 0)
            })
        };
        let fits = |model: &Pipeline| {
            model.targets == targets && model.validate(shape.columns, shape.tasks)
        };
        shape.width == shape.columns.len()
            && self.ranks.len() == targets.len()
            && self.ranks.iter().zip(targets).all(has_ranks)
            && self.parts.iter().all(|part| {
                part.weights.len() == targets.len()
                    && part.calibrators.len() == targets.len()
                    && part.calibrators.iter().zip(targets).all(has_calibrator)
                    && part.models.iter().all(fits)
            })
    }

    fn reads_tasks(&self) -> bool {
        let mut models = self.parts.iter().flat_map(|part| &part.models);
        models.any(|model| model.predictor.reads_tasks())
    }
}
