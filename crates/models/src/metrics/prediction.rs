//! A model's predictions for one target.

use ndarray::{Array2, ArrayViewMut2, Axis, concatenate};
use serde::{Deserialize, Serialize};

use super::calibration::Calibrations;

/// One entry for each predicted row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    /// A position in the target's labels, or the real value.
    pub values: Vec<f64>,
    /// What the rows are ranked by.
    pub scores: Vec<f64>,
    /// Rows by labels, where the learner has them.
    pub probabilities: Option<Array2<f64>>,
    /// Kept for the test rows of an experiment that measures ranges, and otherwise empty.
    pub calibrations: Calibrations,
}

impl Prediction {
    /// The entries at these positions.
    pub fn select(&self, positions: &[usize]) -> Self {
        let pick = |all: &[f64]| positions.iter().map(|&i| all[i]).collect();
        Self {
            values: pick(&self.values),
            scores: pick(&self.scores),
            probabilities: (self.probabilities.as_ref()).map(|all| all.select(Axis(0), positions)),
            calibrations: self.calibrations.select(positions),
        }
    }

    /// One after another.
    pub fn joined(parts: &[&Self]) -> Self {
        let joined = |part: fn(&Self) -> &Vec<f64>| {
            parts.iter().flat_map(|one| part(one)).copied().collect()
        };
        let probabilities: Option<Vec<_>> = parts
            .iter()
            .map(|part| Some(part.probabilities.as_ref()?.view()))
            .collect();
        Self {
            values: joined(|part| &part.values),
            scores: joined(|part| &part.scores),
            probabilities: probabilities.and_then(|all| concatenate(Axis(0), &all).ok()),
            calibrations: Calibrations::joined(parts.iter().map(|part| &part.calibrations)),
        }
    }

    /// A zeroed prediction of the same shape for `rows` rows.
    pub fn blank(&self, rows: usize) -> Self {
        Self {
            values: vec![0.0; rows],
            scores: vec![0.0; rows],
            probabilities: (self.probabilities.as_ref())
                .map(|all| Array2::zeros((rows, all.ncols()))),
            ..Self::default()
        }
    }

    /// Chunks of `length` rows, which threads can fill in parallel.
    pub fn chunks(&mut self, length: usize) -> impl Iterator<Item = PredictionChunk<'_>> {
        let mut probabilities =
            (self.probabilities.as_mut()).map(|all| all.axis_chunks_iter_mut(Axis(0), length));
        let columns = self
            .values
            .chunks_mut(length)
            .zip(self.scores.chunks_mut(length));
        columns.map(move |(values, scores)| PredictionChunk {
            values,
            scores,
            probabilities: probabilities.as_mut().and_then(Iterator::next),
        })
    }
}

/// Some rows of a [`Prediction`].
pub struct PredictionChunk<'a> {
    values: &'a mut [f64],
    scores: &'a mut [f64],
    probabilities: Option<ArrayViewMut2<'a, f64>>,
}

impl PredictionChunk<'_> {
    pub fn assign(&mut self, prediction: &Prediction) {
        self.values.copy_from_slice(&prediction.values);
        self.scores.copy_from_slice(&prediction.scores);
        if let (Some(chunk), Some(all)) = (&mut self.probabilities, &prediction.probabilities) {
            chunk.assign(all);
        }
    }
}
