//! What a wrong prediction costs.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Costs {
    /// For each rank by which a prediction falls under or over the truth.
    PerRank { under: f64, over: f64 },
    /// By true label, and then by predicted label.
    Table(Vec<Vec<f64>>),
}

impl Costs {
    /// Both are positions among the labels.
    pub fn of(&self, truth: usize, predicted: usize) -> f64 {
        match self {
            Self::PerRank { under, .. } if predicted < truth => under * (truth - predicted) as f64,
            Self::PerRank { over, .. } => over * (predicted - truth) as f64,
            Self::Table(table) => table[truth][predicted],
        }
    }
}
