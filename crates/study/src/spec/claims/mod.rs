//! `claims:`, sentences with a condition that the results can support or contradict.

mod read;
mod scope;

use std::collections::BTreeMap;

pub use read::{ClaimContext, read, read_width};

#[derive(Debug)]
pub struct Claim {
    pub sentence: String,
    /// The key that states the condition, such as `beats`.
    pub kind: &'static str,
    /// A name in `scores.csv`, or a column of `fits.csv`.
    pub metric: String,
    pub condition: Condition,
}

#[derive(Debug)]
pub enum Condition {
    /// `beats`, `equivalent` and `gain`.
    Difference(Box<Difference>),
    /// `near`, `at_most` and `at_least`.
    Level {
        method: Side,
        datasets: Vec<usize>,
        band: ClaimBound,
        every_split: bool,
    },
    /// A better mean rank than each of the others.
    Outranks {
        method: Side,
        others: Vec<Side>,
        datasets: Vec<usize>,
    },
}

#[derive(Debug)]
pub struct Difference {
    pub gain: Gain,
    /// Another gain to take from the first.
    pub less: Option<Gain>,
    /// With a rope the difference is claimed to lie within it; without, to be positive.
    pub rope: Option<f64>,
    /// Each gain is a share of the value that it is a gain over.
    pub relative: bool,
    /// Where it must hold each time. `None` is across the data sets.
    pub every: Option<Every>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Every {
    Dataset,
    Split,
}

/// How much better one side is than another, on these data sets of the plan.
#[derive(Clone, Debug, PartialEq)]
pub struct Gain {
    pub of: Side,
    pub over: Side,
    pub datasets: Vec<usize>,
    /// In an ablation, the variant on which `over` is read in place of each of `datasets`.
    pub variants: BTreeMap<usize, usize>,
    /// The sweep values that chose the data sets, such as `train_size=50`.
    pub at: Vec<String>,
}

/// Whose figures a claim speaks of.
#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    pub label: String,
    pub figures: ScoreSource,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScoreSource {
    /// The mean of these methods of the plan.
    Methods(Vec<usize>),
    /// One figure for each data set of the plan that has one.
    Given(Vec<Option<f64>>),
}

#[derive(Debug)]
pub enum ClaimBound {
    AtMost(f64),
    AtLeast(f64),
    /// Without a margin, within sampling error.
    Near {
        target: Side,
        margin: Option<f64>,
    },
}
