//! What a user says that the rows of a query are worth.

use serde::Serialize;

/// Of one target. What is left open follows from the target itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Relevance {
    /// Of each label. None is negative, or below the one before it.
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
