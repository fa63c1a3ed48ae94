//! Every metric, and which ones are used when a spec names none.

use super::metric::Formula::{self, Predictions, Probabilities, Subspace};
use super::{Metric, errors, ordering, probabilistic, subspace};
use crate::data::Dataset;
use crate::data::TargetKind::{self, Class, Ordinal, Real};

#[rustfmt::skip]
pub static ALL: &[Metric] = &[
    loss("mae", "MAE", &[Ordinal, Real], Predictions(errors::mae)),
    loss("mze", "MZE", &[Ordinal, Class], Predictions(errors::mze)),
    gain("accuracy", "Accuracy", &[Ordinal, Class], Predictions(errors::accuracy)),
    loss("amae", "AMAE", &[Ordinal], Predictions(errors::amae)),
    loss("mmae", "MMAE", &[Ordinal], Predictions(errors::mmae)),
    gain("qwk", "Quadratic weighted kappa", &[Ordinal], Predictions(errors::qwk)),
    loss("rps", "Ranked probability score", &[Ordinal], Probabilities(probabilistic::rps)),
    gain("c-index", "C-index", &[Ordinal], Predictions(ordering::c_index)),
    gain("m-auc", "Mean pairwise AUC", &[Ordinal], Predictions(ordering::m_auc)),
    gain("kendall", "Kendall's tau-b", &[Ordinal, Real], Predictions(ordering::kendall)),
    gain("spearman", "Spearman's rho", &[Ordinal, Real], Predictions(ordering::spearman)),
    gain("auc", "AUC", &[Class], Probabilities(ordering::auc)),
    loss("log-loss", "Log loss", &[Class], Probabilities(probabilistic::log_loss)),
    loss("rmse", "RMSE", &[Real], Predictions(errors::rmse)),
    gain("r2", "R squared", &[Real], Predictions(errors::r2)),
    gain("explained-variance", "Explained variance", &[Real], Predictions(errors::explained_variance)),
    loss("subspace-error", "Subspace error", &[Ordinal, Class, Real], Subspace(subspace::error)),
];

const fn loss(
    name: &'static str,
    title: &'static str,
    kinds: &'static [TargetKind],
    formula: Formula,
) -> Metric {
    Metric {
        name,
        title,
        lower_is_better: true,
        kinds,
        formula,
    }
}

const fn gain(
    name: &'static str,
    title: &'static str,
    kinds: &'static [TargetKind],
    formula: Formula,
) -> Metric {
    Metric {
        lower_is_better: false,
        ..loss(name, title, kinds, formula)
    }
}

pub fn find(name: &str) -> Option<&'static Metric> {
    ALL.iter().find(|metric| metric.name == name)
}

/// The metrics of a spec that lists none, in the table's order.
pub fn defaults(data: &Dataset) -> Vec<&'static Metric> {
    let usual = |kind| -> &[&str] {
        match kind {
            Ordinal => &["mae", "mze", "c-index"],
            Class => &["auc", "log-loss"],
            Real if data.tasks.is_some() => &["rmse", "explained-variance"],
            Real => &["rmse", "r2"],
        }
    };
    let is_usual = |metric: &&Metric| {
        (data.targets.iter()).any(|target| usual(target.kind).contains(&metric.name))
    };
    ALL.iter().filter(is_usual).collect()
}

/// What tunes a target that the spec's tuning metric does not suit.
pub fn loss_for(kind: TargetKind) -> &'static Metric {
    let name = match kind {
        Ordinal => "mae",
        Class => "log-loss",
        Real => "rmse",
    };
    find(name).expect("it is in the table")
}
