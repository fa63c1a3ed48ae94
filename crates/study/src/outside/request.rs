//! What an outside method is given: rows to learn from, and rows to predict.

use std::ops::Range;
use std::time::Duration;

use ndarray::Array2;
use rankbench_models::contract::{FitError, Training};
use rankbench_models::control::Lap;
use rankbench_models::data::{Column, Target};
use rankbench_models::math::Purpose;
use rankbench_models::metrics::Prediction;
use rankbench_models::prepare::Preprocessor;
use serde_json::{Map, Value};

use super::error::OutsideError;
use super::provenance::{Provenance, SourceFile};

pub struct FitRequest<'a> {
    pub columns: RequestColumns<'a>,
    pub train: RequestRows,
    pub targets: &'a [Target],
    /// Training rows by targets: a position among the labels, the real value, or NaN.
    pub y: Array2<f64>,
    /// The method takes all targets in one fit, and the rows' tasks.
    pub joint: bool,
    pub test: RequestRows,
    pub params: &'a Map<String, Value>,
    /// Below 2^31, so that every language takes it for an integer.
    pub seed: u32,
    pub timeout: Option<Duration>,
}

pub enum RequestColumns<'a> {
    /// The name of each feature.
    Prepared(Vec<String>),
    /// A cell is what its column's kind says, or NaN.
    Raw(&'a [Column]),
}

impl RequestColumns<'_> {
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Prepared(names) => names.iter().map(String::as_str).collect(),
            Self::Raw(columns) => columns.iter().map(|column| &*column.name).collect(),
        }
    }
}

pub struct RequestRows {
    pub x: Array2<f64>,
    pub weights: Option<Vec<f64>>,
    pub groups: Option<Vec<f64>>,
    pub queries: Option<Vec<f64>>,
    pub tasks: Option<Vec<f64>>,
}

impl<'a> FitRequest<'a> {
    /// Rows that lack all of `targets` are left out. With `balanced`, each label's rows weigh the same in all.
    pub fn new(
        training: &Training<'a>,
        targets: Range<usize>,
        joint: bool,
        balanced: bool,
        params: &'a Map<String, Value>,
        timeout: Option<Duration>,
    ) -> Result<Self, FitError> {
        training.needs_values()?;
        let data = training.data;
        let (target, targets) = (targets.start, &data.targets[targets]);
        let mut known = training.rows.to_vec();
        known.retain(|&row| targets.iter().any(|target| !target.values[row].is_nan()));
        let (mut train, mut test) = (
            RequestRows::of(training, &known, joint),
            RequestRows::of(training, training.test_rows, joint),
        );
        let shape = (known.len(), targets.len());
        let y = Array2::from_shape_fn(shape, |(row, at)| targets[at].values[known[row]]);
        if balanced && !targets[0].labels.is_empty() {
            let values = &targets[0].values;
            let ranks = training.ranks(target);
            let (index_of, factors) = (ranks.index_of(), ranks.balanced_weights());
            let weight = |&row: &usize| data.weight(row) * factors[index_of[values[row] as usize]];
            train.weights = Some(known.iter().map(weight).collect());
            // Both tables have the same columns, and these weights must not reveal a test row's rank.
            test.weights
                .get_or_insert_with(|| vec![1.0; training.test_rows.len()]);
        }
        let names = |preprocessor: &Preprocessor| preprocessor.names(&data.frame.columns);
        Ok(Self {
            columns: match training.inputs.preprocessor().map(names) {
                Some(names) => {
                    RequestColumns::Prepared(names.expect("the preprocessing has no kernel"))
                }
                None => RequestColumns::Raw(&data.frame.columns),
            },
            train,
            targets,
            y,
            joint,
            test,
            params,
            seed: (training.seed.stream(Purpose::Outside).next_u64() >> 33) as u32,
            timeout,
        })
    }
}

impl RequestRows {
    fn of(training: &Training, rows: &[usize], joint: bool) -> Self {
        let data = training.data;
        let numbers = |of_row: &[usize]| rows.iter().map(|&row| of_row[row] as f64).collect();
        Self {
            x: training.inputs.matrix(data.frame.cells.view(), rows),
            weights: (data.weights.as_ref()).map(|all| rows.iter().map(|&row| all[row]).collect()),
            groups: data.split_groups().map(|groups| numbers(&groups.of_row)),
            queries: data.ranked_lists().map(|queries| numbers(&queries.of_row)),
            tasks: (data.tasks.as_ref().filter(|_| joint)).map(|tasks| numbers(&tasks.of_row)),
        }
    }
}

/// What one fit gives.
pub struct Fitted {
    /// One for each of the request's targets.
    pub predictions: Vec<Prediction>,
    /// The processor time of the method's own process, if that is known.
    pub time: Option<Lap>,
    pub warning: Option<String>,
}

/// An outside method whose code has been found.
pub trait Runner: Send + Sync {
    fn provenance(&self) -> Provenance;
    fn sources(&self) -> &[SourceFile];
    fn fit_predict(&self, request: &FitRequest) -> Result<Fitted, OutsideError>;
}
