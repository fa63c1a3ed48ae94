//! Ways to split a ranking problem into binary tasks.

use ndarray::Array2;
use serde::Serialize;

/// How k ranks become binary tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Decomposition {
    /// k tasks: one rank against the rest.
    #[serde(rename = "oaa")]
    OneAgainstAll,
    /// k(k-1)/2 tasks: a rank against a lower one.
    #[serde(rename = "oao")]
    OneAgainstOne,
    /// k-1 tasks: the ranks above a threshold against the rest.
    #[serde(rename = "threshold")]
    Threshold,
}

impl Decomposition {
    /// Ranks by tasks, in {-1, 0, +1}; 0 leaves the rank out of the task.
    pub fn code(self, ranks: usize) -> Array2<i8> {
        let side = |positive: bool| if positive { 1 } else { -1 };
        match self {
            Self::OneAgainstAll => Array2::from_shape_fn((ranks, ranks), |(r, t)| side(r == t)),
            Self::Threshold => {
                Array2::from_shape_fn((ranks, ranks.saturating_sub(1)), |(r, t)| side(r > t))
            }
            Self::OneAgainstOne => {
                let pairs: Vec<_> = (0..ranks)
                    .flat_map(|i| (0..i).map(move |j| (i, j)))
                    .collect();
                Array2::from_shape_fn((ranks, pairs.len()), |(r, t)| {
                    i8::from(r == pairs[t].0) - i8::from(r == pairs[t].1)
                })
            }
        }
    }
}
