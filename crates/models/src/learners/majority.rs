//! `majority`: the same answer for every row.

use ndarray::Array2;
use serde::Serialize;

use crate::contract::{
    Complexity, Fit, FitError, Key, Learner, ModelShape, Predictor, RowBatch, Size, Training,
    Unsupported, register,
};
use crate::data::{Dataset, TargetKind, TargetShape};
use crate::decide::{Decision, RawPrediction};
use crate::metrics::Prediction;
use crate::ordinal::distribution::mode;
use crate::prepare::Preprocessing;

register!(|_| Majority { balanced: false });

#[derive(Clone, Debug, Serialize)]
pub struct Majority {
    pub balanced: bool,
}

impl Learner for Majority {
    fn name(&self) -> &'static str {
        "majority"
    }

    fn keys(&mut self) -> Vec<Key<'_>> {
        vec![Key::flag("balanced", &mut self.balanced)]
    }

    fn check(&self, _: &Dataset) -> Result<(), Unsupported> {
        Ok(())
    }

    fn preprocessing(&self) -> Option<Preprocessing> {
        None
    }

    fn fit(&self, training: &Training) -> Result<Fit, FitError> {
        training.needs_values()?;
        let targets = 0..training.data.targets.len();
        let constants = targets.map(|target| Constant::fit(training, target, self.balanced));
        Ok(Fit::direct(Constants(constants.collect())))
    }

    fn complexity(&self) -> Complexity {
        Complexity::Constant
    }

    fn decision(&self) -> Decision {
        Decision {
            balanced: self.balanced,
            ..Decision::default()
        }
    }

    fn cost(&self, size: Size) -> f64 {
        size.rows
    }

    fn memory(&self, size: Size) -> f64 {
        Size::NUMBER * size.outputs()
    }
}

/// One for each target.
#[derive(Debug, PartialEq)]
pub struct Constants(pub Vec<Constant>);

impl Predictor for Constants {
    fn predict(&self, batch: RowBatch) -> Vec<RawPrediction<'_>> {
        let predictions = self
            .0
            .iter()
            .map(|one| RawPrediction::Chosen(one.predict(batch.rows.len())));
        predictions.collect()
    }

    fn validate(&self, shape: ModelShape) -> bool {
        self.0.len() == shape.targets.len()
            && (self.0.iter().zip(shape.targets)).all(|(one, &target)| one.validate(target))
    }
}

#[derive(Debug, PartialEq)]
pub struct Constant {
    /// The commonest label's position, or a real target's mean.
    pub value: f64,
    /// Of each label among the training rows.
    pub frequencies: Vec<f64>,
}

impl Constant {
    fn fit(training: &Training, target: usize, balanced: bool) -> Self {
        let column = &training.data.targets[target];
        let known =
            || (training.values(target).zip(training.weights())).filter(|(v, _)| !v.is_nan());
        let count: f64 = known().map(|(_, weight)| weight).sum();
        let mut frequencies = vec![0.0; column.labels.len()];
        let value = if column.kind == TargetKind::Real {
            known().map(|(value, weight)| value * weight / count).sum()
        } else {
            let ranks = training.ranks(target);
            for (&rank, &rows) in ranks.present.iter().zip(&ranks.counts) {
                frequencies[rank] = rows / count;
            }
            match balanced {
                // Every rank then weighs the same, and the middle one has the least AMAE.
                true => ranks.present[(ranks.present.len() - 1) / 2] as f64,
                false => mode(frequencies.iter().copied()) as f64,
            }
        };
        Self { value, frequencies }
    }

    fn predict(&self, rows: usize) -> Prediction {
        let shape = (rows, self.frequencies.len());
        Prediction {
            values: vec![self.value; rows],
            scores: vec![self.value; rows],
            probabilities: (shape.1 > 0)
                .then(|| Array2::from_shape_fn(shape, |(_, label)| self.frequencies[label])),
            ..Prediction::default()
        }
    }

    fn validate(&self, target: TargetShape) -> bool {
        self.frequencies.len() == target.labels
            && (target.labels == 0 || (0.0..target.labels as f64).contains(&self.value))
    }
}
