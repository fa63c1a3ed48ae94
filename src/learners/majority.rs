//! `majority`: the same answer for every row.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::{Fit, FitError, Predictor, Settings, TargetShape, Training};
use crate::data::TargetKind;
use crate::metrics::Prediction;
use crate::optim::{FitReport, Status};
use crate::ordinal::distribution::mode;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Constant {
    /// The commonest label's position, or a real target's mean.
    value: f64,
    /// Of each label among the training rows.
    frequencies: Vec<f64>,
}

pub fn fit(training: &Training, path: &[Settings]) -> Vec<Result<Fit, FitError>> {
    let targets = 0..training.data.targets.len();
    let constants = targets.map(|target| Constant::fit(training, target, path[0].balanced));
    let fit = constants.collect::<Result<_, _>>().map(|constants| Fit {
        predictor: Predictor::Constant(constants),
        report: FitReport {
            objective: None,
            gap: None,
            iterations: 0,
            status: Status::Converged,
            trace: Vec::new(),
        },
        histories: Vec::new(),
    });
    vec![fit; path.len()]
}

impl Constant {
    fn fit(training: &Training, target: usize, balanced: bool) -> Result<Self, FitError> {
        let column = &training.data.targets[target];
        let known = || training.values(target).filter(|value| !value.is_nan());
        let count = known().count() as f64;
        if count == 0.0 {
            return Err(FitError(format!("no training row has a '{}'", column.name)));
        }
        let mut frequencies = vec![0.0; column.labels.len()];
        let value = if column.kind == TargetKind::Real {
            known().map(|value| value / count).sum()
        } else {
            let ranks = training.ranks(target);
            for (&rank, &rows) in ranks.present.iter().zip(&ranks.counts) {
                frequencies[rank] = rows as f64 / count;
            }
            match balanced {
                // Every rank then weighs the same, and the middle one has the least AMAE.
                true => ranks.present[(ranks.present.len() - 1) / 2] as f64,
                false => mode(frequencies.iter().copied()) as f64,
            }
        };
        Ok(Self { value, frequencies })
    }

    pub fn predict(&self, rows: usize) -> Prediction {
        let shape = (rows, self.frequencies.len());
        Prediction {
            values: vec![self.value; rows],
            scores: vec![self.value; rows],
            probabilities: (shape.1 > 0)
                .then(|| Array2::from_shape_fn(shape, |(_, label)| self.frequencies[label])),
        }
    }

    pub fn is_sound(&self, target: TargetShape) -> bool {
        self.frequencies.len() == target.labels
            && (target.labels == 0 || (0.0..target.labels as f64).contains(&self.value))
    }
}
