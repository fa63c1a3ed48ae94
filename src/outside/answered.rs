//! What is left of an outside fit: its predictions of the rows that it was asked about.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::learners::{Block, Predictor, Shape};
use crate::metrics::Prediction;

#[derive(Debug, Serialize, Deserialize)]
pub struct Answered {
    /// Where each row of the data set stands in `predictions`.
    positions: BTreeMap<usize, usize>,
    /// One for each target.
    predictions: Vec<Prediction>,
}

impl Answered {
    pub fn new(rows: &[usize], predictions: Vec<Prediction>) -> Self {
        Self {
            positions: rows.iter().copied().zip(0..).collect(),
            predictions,
        }
    }
}

#[typetag::serde(name = "answered")]
impl Predictor for Answered {
    fn predict(&self, block: Block) -> Vec<Prediction> {
        let positions: Vec<usize> = block.rows.iter().map(|row| self.positions[row]).collect();
        let predictions = self.predictions.iter();
        predictions.map(|all| all.select(&positions)).collect()
    }

    /// It knows nothing of new rows, so no model file may hold it.
    fn is_sound(&self, _: Shape) -> bool {
        false
    }
}
