//! A verdict on a claim, and its evidence.

use crate::stats::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimVerdict {
    Supported,
    Contradicted,
    Inconclusive,
}

impl ClaimVerdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Supported => "supported",
            Self::Contradicted => "contradicted",
            Self::Inconclusive => "inconclusive",
        }
    }

    pub(super) fn from(supported: bool, contradicted: bool) -> Self {
        match (supported, contradicted) {
            (_, true) => Self::Contradicted,
            (true, false) => Self::Supported,
            (false, false) => Self::Inconclusive,
        }
    }
}

pub struct Evidence {
    pub verdict: ClaimVerdict,
    /// How many data sets it is based on.
    pub datasets: usize,
    pub estimate: Option<Estimate>,
    pub p: Option<f64>,
    /// Of practical equivalence.
    pub probability: Option<f64>,
    pub text: String,
    pub breakdown: Option<Breakdown>,
}

/// The figures behind a verdict, one for each data set or method.
#[derive(Default)]
pub struct Breakdown {
    /// What the figures are of.
    pub quantity: String,
    /// What they and their intervals stand for.
    pub caption: String,
    pub rows: Vec<(String, Estimate)>,
    /// The estimate across all rows.
    pub total: Option<Estimate>,
    /// The value that the claim compares them with.
    pub reference: Option<f64>,
    /// The values that count as equal to it.
    pub band: Option<(f64, f64)>,
    /// Whether their orders of magnitude are what matters.
    pub is_logarithmic: bool,
}

impl Evidence {
    pub(super) fn inconclusive(text: impl Into<String>) -> Self {
        Self {
            verdict: ClaimVerdict::Inconclusive,
            datasets: 0,
            estimate: None,
            p: None,
            probability: None,
            text: text.into(),
            breakdown: None,
        }
    }

    /// Says which data sets had to be left out. A claim about each of them then lacks support.
    pub(super) fn without(mut self, left_out: &[&str], needs_all: bool) -> Self {
        if !left_out.is_empty() {
            self.text += &format!(
                " Left out for failed jobs or undefined values: {}.",
                left_out.join(", ")
            );
            if needs_all && self.verdict == ClaimVerdict::Supported {
                self.verdict = ClaimVerdict::Inconclusive;
            }
        }
        self
    }
}

pub const NO_FIGURES: &str = "No data set has all the figures that this claim needs.";
