//! The gains and the relevance threshold that a user gives for ranking within queries.

use serde::Serialize;

/// For one target. What is not given follows from the target itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Relevance {
    /// The gain of each label: not negative, and not decreasing.
    pub gains: Option<Vec<f64>>,
    /// The lowest value that is relevant: a position among the labels, or a real number.
    pub least: Option<f64>,
}

impl Relevance {
    pub fn validate(&self, labels: usize) -> bool {
        let are_sound =
            |gains: &Vec<f64>| gains.len() == labels && gains.iter().all(|gain| gain.is_finite());
        self.gains.iter().all(are_sound)
    }
}
