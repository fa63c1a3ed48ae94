//! A cumulative link model, and what was inferred about it. That is sums over all rows, and no row.

use super::linear::Affine;
use crate::contract::regression;
use crate::store::packed::Packed;
use crate::store::parts::ordinal::Cuts;
use crate::store::stored::stored;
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

stored! {
    pub struct Slope for regression::Slope {
        name: String,
        estimates: Packed<Estimate>,
        separately: Packed<Estimate>,
    }
}

stored! {
    pub struct Estimate for regression::Estimate {
        value: Option<f64>,
        error: Option<f64>,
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
