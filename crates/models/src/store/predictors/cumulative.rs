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
        regression: Option<Regression>,
    }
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
    }
}

stored! {
    pub struct Term for regression::Term {
        name: String,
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
