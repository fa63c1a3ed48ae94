//! A cumulative link model, and what was inferred about it. That is sums over all rows, and no row.

use serde::{Deserialize, Serialize};

use super::linear::Affine;
use crate::contract::regression;
use crate::store::packed::Packed;
use crate::store::parts::ordinal::Cuts;
use crate::store::stored::{Stored, stored};
use crate::{learners, ordinal};

stored! {
    pub struct Cumulative for learners::Cumulative {
        design: Design,
        link: Link,
        map: Affine,
        cuts: Cuts,
        #[serde(default, skip_serializing_if = "is_zero")]
        random_sd: f64,
        regression: Option<Regression>,
    }
}

/// A model without a random intercept stays one that earlier releases read.
fn is_zero(sd: &f64) -> bool {
    *sd == 0.0
}

stored! {
    pub struct Design for learners::Design {
        codings: Vec<Coding>,
        products: Vec<Product>,
    }
}

stored! {
    pub enum Coding for learners::Coding {
        Number { mean: f64 },
        Levels(levels: Packed<(Option<usize>, f64)>),
        Spline { spline: Spline, means: Vec<f64> },
    }
}

/// Its knots.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Spline(Vec<f64>);

impl Stored<learners::Spline> for Spline {
    fn of(spline: &learners::Spline) -> Self {
        Self(spline.knots.clone())
    }

    fn restore(self) -> Option<learners::Spline> {
        (self.0.len() <= learners::Spline::MAX_DF + 1).then(|| learners::Spline::new(self.0))?
    }
}

stored! {
    pub struct Product for learners::Product {
        columns: Vec<usize>,
        is_free: bool,
    }
}

stored! {
    pub enum Link for ordinal::Link {
        Logit,
        Probit,
        Cloglog,
        Loglog,
    }
}

stored! {
    pub struct Regression for regression::Regression {
        link: Link,
        terms: Vec<Term>,
        thresholds: Vec<(String, Estimate)>,
        errors: StandardErrors,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_jackknife: bool,
        sample: Option<FitStatistics>,
        assumption: Option<Wald>,
        cautions: Vec<String>,
        #[serde(default)]
        random: Option<RandomEffect>,
        #[serde(default)]
        correlations: Packed<f64>,
        #[serde(default)]
        joint_tests: Vec<JointTest>,
        #[serde(default)]
        ranks: Vec<String>,
        #[serde(default)]
        margins: Vec<Margin>,
        #[serde(default)]
        contrasts: Vec<Contrast>,
        #[serde(default)]
        curves: Vec<Curve>,
    }
}

stored! {
    pub struct RandomEffect for regression::RandomEffect {
        column: String,
        groups: usize,
        sd: Estimate,
    }
}

stored! {
    pub struct JointTest for regression::JointTest {
        name: String,
        hypothesis: Hypothesis,
        test: Option<Wald>,
        error_df: Option<f64>,
        is_complete: bool,
    }
}

stored! {
    pub enum Hypothesis for regression::Hypothesis {
        NoEffect,
        NoInteraction,
        Linear,
    }
}

stored! {
    pub struct Margin for regression::Margin {
        column: String,
        value: String,
        number: Option<f64>,
        probabilities: Vec<Estimate>,
    }
}

stored! {
    pub struct Contrast for regression::Contrast {
        column: String,
        name: String,
        at: String,
        estimate: Estimate,
    }
}

stored! {
    pub struct Curve for regression::Curve {
        column: String,
        reference: String,
        at: String,
        points: Vec<(f64, Estimate)>,
    }
}

stored! {
    pub struct Term for regression::Term {
        name: String,
        #[serde(default)]
        columns: Vec<String>,
        #[serde(default)]
        has_spline: bool,
        base: Option<String>,
        step: f64,
        is_free: bool,
        slopes: Vec<Slope>,
        assumption: Option<Wald>,
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slope {
    name: String,
    /// Each value and its error.
    estimates: Packed<(Option<f64>, Option<f64>)>,
    separately: Packed<(Option<f64>, Option<f64>)>,
    /// Of each of `estimates`, if any has few.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    df: Vec<Option<f64>>,
}

impl Stored<regression::Slope> for Slope {
    fn of(slope: &regression::Slope) -> Self {
        let pack = |all: &[regression::Estimate]| all.iter().map(|e| (e.value, e.error)).collect();
        let df = slope.estimates.iter().map(|estimate| estimate.df);
        let has_few = df.clone().any(|df| df.is_some());
        Self {
            name: slope.name.clone(),
            estimates: pack(&slope.estimates),
            separately: pack(&slope.separately),
            df: df.filter(|_| has_few).collect(),
        }
    }

    fn restore(self) -> Option<regression::Slope> {
        let unpack = |packed: Packed<(Option<f64>, Option<f64>)>, df: &[Option<f64>]| {
            let pairs = packed.unpack()?.into_iter().enumerate();
            let estimates = pairs.map(|(at, (value, error))| Estimate {
                value,
                error,
                df: df.get(at).copied().flatten(),
            });
            Vec::from_iter(estimates).restore()
        };
        Some(regression::Slope {
            name: self.name,
            estimates: unpack(self.estimates, &self.df)?,
            separately: unpack(self.separately, &[])?,
        })
    }
}

stored! {
    pub struct Estimate for regression::Estimate {
        value: Option<f64>,
        error: Option<f64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        df: Option<f64>,
    }
}

stored! {
    pub enum StandardErrors for regression::StandardErrors {
        Plain,
        Robust,
        Clustered { column: String, groups: usize },
        Penalised,
        Balanced,
        Unrecorded,
    }
}

stored! {
    pub struct FitStatistics for regression::FitStatistics {
        rows: usize,
        left_out: usize,
        log_likelihood: f64,
        parameters: usize,
    }
}

stored! {
    pub struct Wald for regression::Wald {
        chi2: f64,
        df: usize,
    }
}
