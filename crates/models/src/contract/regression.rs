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
    pub random: Option<RandomEffect>,
    /// Between the [`estimates`](Self::estimates): the lower triangle, row after row, without the
    /// diagonal. Unlike covariances they cannot overflow. A large model has none.
    pub correlations: Vec<f64>,
    pub joint_tests: Vec<JointTest>,
    /// The labels of the ranks that it was fitted to.
    pub ranks: Vec<String>,
    pub margins: Vec<Margin>,
    /// The effects that no single slope gives: those of splines, and of columns that interact.
    pub contrasts: Vec<Contrast>,
    pub curves: Vec<Curve>,
}

/// A normal intercept for each group.
#[derive(Clone, Debug, PartialEq)]
pub struct RandomEffect {
    pub column: String,
    pub groups: usize,
    /// At 0 it has no error.
    pub sd: Estimate,
}

/// Wald's test that several sums of slopes are all 0.
#[derive(Clone, Debug, PartialEq)]
pub struct JointTest {
    /// The column, or the interaction.
    pub name: String,
    pub hypothesis: Hypothesis,
    /// `None` if no slope has an error, or the groups are too few.
    pub test: Option<Wald>,
    /// The fewest degrees of freedom that any of those errors has.
    pub error_df: Option<f64>,
    /// False if a slope that separates, or that has no error, is left out.
    pub is_complete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    /// A column has no effect, alone or in any interaction.
    NoEffect,
    /// An interaction is absent, and so is each that contains it.
    NoInteraction,
    /// A spline is a straight line.
    Linear,
}

/// The mean probabilities over the training rows, with a column set to one value in all of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Margin {
    pub column: String,
    pub value: String,
    /// The same, if it is a plain number.
    pub number: Option<f64>,
    /// For each of [`Regression::ranks`].
    pub probabilities: Vec<Estimate>,
}

/// The difference in score between two values of a column.
#[derive(Clone, Debug, PartialEq)]
pub struct Contrast {
    pub column: String,
    /// `drug=active against placebo`, or `a rise of 10 in age`.
    pub name: String,
    /// The values of the columns that it interacts with, and a free term's threshold: `week=6`.
    pub at: String,
    pub estimate: Estimate,
}

/// A spline's score over its column's range, less that at one value.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub column: String,
    pub reference: String,
    /// As a [`Contrast`]'s.
    pub at: String,
    pub points: Vec<(f64, Estimate)>,
}

/// A column, or a product of columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// `age`, `sex` or `age:sex`.
    pub name: String,
    /// The table's columns that it is made of. Earlier releases stored none.
    pub columns: Vec<String>,
    /// Whether its slopes are those of a spline's basis, which mean nothing one by one.
    pub has_spline: bool,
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
    /// With estimates alone.
    pub fn new(
        link: Link,
        terms: Vec<Term>,
        thresholds: Vec<(String, Estimate)>,
        errors: StandardErrors,
    ) -> Self {
        Self {
            link,
            terms,
            thresholds,
            errors,
            is_jackknife: false,
            sample: None,
            assumption: None,
            cautions: Vec::new(),
            random: None,
            correlations: Vec::new(),
            joint_tests: Vec::new(),
            ranks: Vec::new(),
            margins: Vec::new(),
            contrasts: Vec::new(),
            curves: Vec::new(),
        }
    }

    /// Each term's slopes, the thresholds, and the random intercept's standard deviation.
    pub fn estimates(&self) -> impl Iterator<Item = Estimate> {
        let slopes = self.terms.iter().flat_map(|term| &term.slopes);
        let thresholds = self.thresholds.iter().map(|(_, estimate)| estimate);
        let sd = self.random.iter().map(|random| &random.sd);
        (slopes
            .flat_map(|one| &one.estimates)
            .chain(thresholds)
            .chain(sd))
        .copied()
    }

    /// Between two of those, if it is known.
    pub fn correlation(&self, a: usize, b: usize) -> Option<f64> {
        let (low, high) = (a.min(b), a.max(b));
        match a == b {
            true => Some(1.0),
            false => self.correlations.get(high * (high - 1) / 2 + low).copied(),
        }
    }

    /// Each term's slopes, and then the thresholds.
    pub fn estimates_mut(&mut self) -> impl Iterator<Item = &mut Estimate> {
        let slopes = self.terms.iter_mut().flat_map(|term| &mut term.slopes);
        let thresholds = self.thresholds.iter_mut().map(|(_, estimate)| estimate);
        slopes.flat_map(|one| &mut one.estimates).chain(thresholds)
    }

    /// Whether a value that was read from a file has an estimate wherever one is looked for.
    pub fn validate(&self) -> bool {
        let (cuts, count) = (self.thresholds.len(), self.estimates().count());
        cuts > 0
            && [0, count * (count - 1) / 2].contains(&self.correlations.len())
            && (self.margins.iter()).all(|one| one.probabilities.len() == self.ranks.len())
            && self.terms.iter().all(|term| {
                term.slopes.iter().all(|slope| {
                    slope.estimates.len() == if term.is_free { cuts } else { 1 }
                        && [0, cuts].contains(&slope.separately.len())
                })
            })
    }
}
