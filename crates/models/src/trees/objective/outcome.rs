//! What the trees are to learn.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// This many ranks: an output for each threshold, with the logistic loss.
    Ranks(usize),
    /// An output for each of this many classes, with the cross-entropy.
    Classes(usize),
    /// The squared error of a standardised number.
    Real,
}

impl Outcome {
    pub fn outputs(self) -> usize {
        match self {
            Self::Ranks(ranks) => ranks.saturating_sub(1),
            Self::Classes(classes) => classes,
            Self::Real => 1,
        }
    }

    /// What an output should be for a row of this value.
    pub(super) fn truth(self, value: f64, output: usize) -> f64 {
        match self {
            Self::Ranks(_) => f64::from(value > output as f64),
            Self::Classes(_) => f64::from(value == output as f64),
            Self::Real => value,
        }
    }
}

pub struct TreeTarget {
    pub outcome: Outcome,
    /// For every row of the table: a position among the labels, or the number. NaN is missing.
    pub values: Vec<f64>,
    /// The factor on its loss, or `None` for the inverse of the loss itself.
    pub weight: Option<f64>,
}
