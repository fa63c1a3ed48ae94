//! The learners as `selection` drives them, and the means for their own tests to do the same.

mod groups;
mod optima;
mod predictions;
mod scales;

use super::{Learner, Settings, check};
use crate::data::Dataset;
use crate::io::{self, Origin, Source};
use crate::random::Seed;
use crate::selection::{Selected, Tuning, select};

pub const LINEAR_LEARNERS: [Learner; 8] = [
    Learner::SingleTask,
    Learner::MtlFeat,
    Learner::MtlSelect,
    Learner::Pom,
    Learner::LogisticAt,
    Learner::Multinomial,
    Learner::Ridge,
    Learner::RankSvm,
];

pub fn bundled(name: &str) -> Dataset {
    let source = Source::new(Origin::Bundled(name.into()));
    io::load(&source).unwrap().data
}

pub fn all_rows(data: &Dataset) -> Vec<usize> {
    (0..data.rows()).collect()
}

pub fn settings(learner: Learner) -> Settings {
    Settings {
        learner,
        ..Settings::default()
    }
}

pub fn tuning(metric: &str) -> Tuning {
    Tuning {
        folds: 3,
        metric: crate::metrics::find(metric).unwrap(),
    }
}

#[track_caller]
pub fn fit_rows(data: &Dataset, rows: &[usize], settings: &Settings) -> Selected {
    check(settings, data).unwrap();
    let method = std::slice::from_ref(settings);
    let mut fits = select(data, rows, &[method], tuning("mae"), Seed::default());
    fits.remove(0).unwrap()
}

#[track_caller]
pub fn fit(data: &Dataset, settings: &Settings) -> Selected {
    fit_rows(data, &all_rows(data), settings)
}
