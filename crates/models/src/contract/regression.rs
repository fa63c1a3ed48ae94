//! A model as a statistician reads it: link P(y <= j) = threshold j - x.w, with each column in its
//! own units and each category against a base.

use super::pipeline::Pipeline;
use crate::data::{Column, Conventions};
use crate::ordinal::Link;

/// The parts of a fitted model that its coefficients are computed from.
#[derive(Clone, Copy)]
pub struct ModelView<'a> {
    pub pipeline: &'a Pipeline,
    /// The keys that it was fitted with.
    pub settings: &'a serde_json::Map<String, serde_json::Value>,
    pub columns: &'a [Column],
    pub conventions: &'a Conventions,
    /// The labels of its first target.
    pub labels: &'a [String],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Regression {
    pub link: Link,
    pub terms: Vec<Term>,
    /// Each is named by the ranks on its sides: `low|mid`.
    pub thresholds: Vec<(String, Estimate)>,
    pub errors: StandardErrors,
    /// Whether robust errors are the jackknife's, as some term rests on few clusters.
    pub is_jackknife: bool,
    /// Only for a fit by maximum likelihood.
    pub sample: Option<FitStatistics>,
    /// Brant's test of all the terms that are not free.
    pub assumption: Option<Wald>,
    /// What a reader must know about missing estimates and rows, a sentence each.
    pub cautions: Vec<String>,
}

/// A column, or a product of columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// `age`, `sex` or `age:sex`.
    pub name: String,
    /// The reference category.
    pub base: Option<String>,
    /// A round number of about the size of the term's spread, to report effects for.
    pub step: f64,
    /// Whether it has a slope for each threshold.
    pub is_free: bool,
    pub slopes: Vec<Slope>,
    /// Brant's test that its slopes are the same at each threshold.
    pub assumption: Option<Wald>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slope {
    /// `age`, `sex=f` or `age:sex=f`.
    pub name: String,
    /// One, or for a free term one for each threshold.
    pub estimates: Vec<Estimate>,
    /// From a separate fit to each threshold, where Brant's test made those.
    pub separately: Vec<Estimate>,
}

/// An aliased or separating term has neither.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: Option<f64>,
    pub error: Option<f64>,
    /// The degrees of freedom of an error that rests on few clusters.
    pub df: Option<f64>,
}

/// Which standard errors a model has, or why it has none.
#[derive(Clone, Debug, PartialEq)]
pub enum StandardErrors {
    /// From the inverse of the observed information.
    Plain,
    /// The sandwich over rows, which sampling weights call for.
    Robust,
    /// The sandwich over the groups that a column makes.
    Clustered {
        column: String,
        groups: usize,
    },
    Penalised,
    Balanced,
    /// The model's file holds none.
    Unrecorded,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FitStatistics {
    pub rows: usize,
    /// Rows left out for a missing cell or target.
    pub left_out: usize,
    /// With weights whose mean is 1.
    pub log_likelihood: f64,
    pub parameters: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wald {
    pub chi2: f64,
    pub df: usize,
}

impl FitStatistics {
    pub fn aic(&self) -> f64 {
        2.0 * (self.parameters as f64 - self.log_likelihood)
    }
}

impl Regression {
    /// Each term's slopes, and then the thresholds.
    pub fn estimates_mut(&mut self) -> impl Iterator<Item = &mut Estimate> {
        let slopes = self.terms.iter_mut().flat_map(|term| &mut term.slopes);
        let thresholds = self.thresholds.iter_mut().map(|(_, estimate)| estimate);
        slopes.flat_map(|one| &mut one.estimates).chain(thresholds)
    }

    /// Whether a value that was read from a file has an estimate wherever one is looked for.
    pub fn validate(&self) -> bool {
        let cuts = self.thresholds.len();
        self.terms.iter().all(|term| {
            term.slopes.iter().all(|slope| {
                slope.estimates.len() == if term.is_free { cuts } else { 1 }
                    && [0, cuts].contains(&slope.separately.len())
            })
        })
    }
}
