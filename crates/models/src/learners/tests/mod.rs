//! The learners as `selection` drives them, and the means for their own tests to do the same.

mod conformance;
mod drift;
mod laws;
mod messy;
mod optima;
mod pairs;
mod predictions;
mod protocols;
mod scales;
pub mod tables;
mod tasks;

use crate::contract::{Context, Domain, Member, Notes, OutOfFold, Pipeline, Settings, Value};
use crate::control::FitReport;
use crate::data::Dataset;
use crate::math::Seed;
use crate::model::FitContext;
use crate::selection::Tuning;

/// What the tests read of a fit.
#[derive(Clone, Debug, PartialEq)]
pub struct Selected {
    pub pipeline: Pipeline,
    pub chosen: usize,
    pub report: FitReport,
    pub notes: Notes,
    pub out_of_fold: Option<OutOfFold>,
    pub inner_scores: Vec<Option<f64>>,
}

/// A bundled set of numbers, whose last column holds the ranks.
pub fn bundled(name: &str) -> Dataset {
    let lines = rankbench_datasets::csv(name).unwrap().lines().skip(1);
    let row = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
    let mut rows: Vec<Vec<f64>> = lines.map(row).collect();
    let labels: Vec<usize> = rows
        .iter_mut()
        .map(|row| row.pop().unwrap() as usize)
        .collect();
    let ranks = std::collections::BTreeSet::from_iter(&labels);
    let position = |label| ranks.range::<&usize, _>(..label).count() as f64;
    let x = ndarray::Array2::from_shape_vec((rows.len(), rows[0].len()), rows.concat()).unwrap();
    let values: Vec<f64> = labels.iter().map(position).collect();
    crate::data::examples::dataset(x, crate::data::TargetKind::Ordinal, &values)
}

pub fn all_rows(data: &Dataset) -> Vec<usize> {
    (0..data.rows()).collect()
}

pub fn settings(learner: &str) -> Settings {
    crate::contract::find(learner, Context::default()).unwrap()
}

pub fn bdmt() -> Settings {
    settings(crate::contract::DEFAULT)
}

pub fn members(methods: &[Settings]) -> Value {
    let member = |(at, settings): (usize, &Settings)| Member {
        name: format!("{}-{at}", settings.name()),
        candidates: vec![settings.clone()],
    };
    Value::Members(methods.iter().enumerate().map(member).collect())
}

/// The defaults of every registered learner, with two members for those that need some. Those that
/// must be given a program to run are tested in `tests/cli/outside.rs` and `tests/python`.
pub fn every_learner() -> Vec<Settings> {
    let two = members(&[settings("pom"), settings("ridge")]);
    let all = crate::contract::all(Context::default()).into_iter();
    let all = all.map(|one| one.with("members", two.clone()));
    all.filter(|one| one.validate().is_ok()).collect()
}

/// Those that minimise a convex loss plus gamma times a penalty.
pub fn convex_learners() -> Vec<Settings> {
    let all = every_learner().into_iter();
    all.filter(|one| one.gamma().is_some()).collect()
}

/// Every learner, and every change of one flag or word in it, that suits `data`.
pub fn every_variant(data: &Dataset) -> Vec<Settings> {
    let mut variants = Vec::new();
    for learner in every_learner() {
        variants.push(learner.clone());
        // The published solver has tests of its own, and takes a hundred times as long.
        for key in learner.used().filter(|key| key.name != "solver") {
            let values = match key.domain {
                Domain::Flag => vec![Value::Flag(false), Value::Flag(true)],
                Domain::Word(words) => words.into_iter().map(Value::Word).collect(),
                _ => Vec::new(),
            };
            let others = values.into_iter().filter(|value| *value != key.value);
            variants.extend(others.map(|value| learner.with(key.name, value)));
        }
    }
    variants.retain(|one| one.check(data).is_ok());
    variants
}

pub fn tuning(metric: &str) -> Tuning {
    Tuning {
        folds: 3,
        metric: crate::metrics::find(metric).unwrap(),
    }
}

#[track_caller]
pub fn fit_rows(data: &Dataset, rows: &[usize], settings: &Settings) -> Selected {
    settings.check(data).unwrap();
    let method = std::slice::from_ref(settings);
    let mut fits = select(data, rows, &[method], tuning("mae"), Seed::default());
    fits.remove(0).unwrap()
}

#[track_caller]
pub fn fit(data: &Dataset, settings: &Settings) -> Selected {
    fit_rows(data, &all_rows(data), settings)
}

pub fn select(
    data: &Dataset,
    rows: &[usize],
    methods: &[&[Settings]],
    tuning: Tuning,
    seed: Seed,
) -> Vec<Result<Selected, crate::contract::FitError>> {
    let progress = &crate::control::Progress::new(None);
    let context = FitContext {
        data,
        rows,
        test_rows: &[],
        tuning,
        seed,
        progress,
    };
    let all = crate::model::select(context, methods).into_iter();
    all.map(|one| {
        one.map(|(trained, out_of_fold)| Selected {
            pipeline: trained.model.pipeline,
            chosen: trained.chosen,
            report: trained.report,
            notes: trained.notes,
            out_of_fold,
            inner_scores: trained.inner_scores,
        })
    })
    .collect()
}
