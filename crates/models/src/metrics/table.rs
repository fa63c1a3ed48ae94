//! Every metric, and which ones are used when a spec names none.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::gain::RelevanceKind::{Gain, Relevance};
use super::metric::Definition::{
    Costed, Expected, Predictions, Probabilities, Queries, Ranges, Separation, Subspace,
};
use super::metric::{Definition, Metric};
use super::{errors, ordering, probabilistic, queries, ranges, subspace};
use crate::data::TargetKind::{Class, Ordinal, Real};
use crate::data::{Dataset, Target, TargetKind};

const ANY_KIND: &[TargetKind] = &[Ordinal, Class, Real];
const ALL_PLACES: usize = usize::MAX;

/// What scores and tunes a data set with queries, unless its spec says otherwise.
pub const DEFAULT_FOR_QUERIES: &str = "ndcg@10";

/// A name that ends in `@10` stands for the same metric at any number of places, and one that
/// ends in `@0.9` at any coverage.
#[rustfmt::skip]
pub static ALL: &[Metric] = &[
    loss("cost", "Mean cost", &[Ordinal, Class], Costed(errors::cost)).mean(),
    loss("mae", "MAE", &[Ordinal, Real], Predictions(errors::mae)).mean(),
    loss("mze", "MZE", &[Ordinal, Class], Predictions(errors::mze)).mean(),
    gain("accuracy", "Accuracy", &[Ordinal, Class], Predictions(errors::accuracy)).mean(),
    gain("within-one", "Accuracy within one rank", &[Ordinal], Predictions(errors::within_one)).mean(),
    gain("balanced-accuracy", "Balanced accuracy", &[Ordinal, Class], Predictions(errors::balanced_accuracy)),
    gain("min-sensitivity", "Minimum sensitivity", &[Ordinal, Class], Predictions(errors::min_sensitivity)),
    loss("amae", "AMAE", &[Ordinal], Predictions(errors::amae)),
    loss("mmae", "MMAE", &[Ordinal], Predictions(errors::mmae)),
    gain("qwk", "Quadratic weighted kappa", &[Ordinal], Predictions(errors::qwk)),
    loss("rps", "Ranked probability score", &[Ordinal], Probabilities(probabilistic::rps)).mean(),
    loss("rank-log-loss", "Log loss of the ranks", &[Ordinal], Probabilities(probabilistic::log_loss)).mean(),
    loss("rank-rmse", "RMSE of the expected rank", &[Ordinal], Expected(errors::rmse)),
    gain("c-index", "C-index", &[Ordinal], Predictions(ordering::c_index)),
    gain("m-auc", "Mean pairwise AUC", &[Ordinal], Predictions(ordering::m_auc)),
    gain("kendall", "Kendall's tau-b", &[Ordinal, Real], Predictions(ordering::kendall)),
    gain("spearman", "Spearman's rho", &[Ordinal, Real], Predictions(ordering::spearman)),
    gain("auc", "AUC", &[Class], Separation(ordering::c_index, ordering::auc)),
    loss("log-loss", "Log loss", &[Class], Probabilities(probabilistic::log_loss)).mean(),
    loss("rmse", "RMSE", &[Real], Predictions(errors::rmse)),
    gain("r2", "R squared", &[Real], Predictions(errors::r2)),
    gain("explained-variance", "Explained variance", &[Real], Predictions(errors::explained_variance)),
    gain("coverage@0.9", "Coverage at 0.9", ANY_KIND, Ranges(ranges::coverage, 0.9)).mean(),
    loss("width@0.9", "Width of the ranges at 0.9", ANY_KIND, Ranges(ranges::width, 0.9)).mean(),
    gain("ndcg@10", "NDCG@10", ANY_KIND, Queries(queries::ndcg, 10, Gain)).mean(),
    gain("ndcg", "NDCG", ANY_KIND, Queries(queries::ndcg, ALL_PLACES, Gain)).mean(),
    gain("map", "Mean average precision", ANY_KIND, Queries(queries::average_precision, ALL_PLACES, Relevance)).mean(),
    gain("mrr", "Mean reciprocal rank", ANY_KIND, Queries(queries::reciprocal_rank, ALL_PLACES, Relevance)).mean(),
    gain("precision@10", "Precision@10", ANY_KIND, Queries(queries::precision, 10, Relevance)).mean(),
    loss("subspace-error", "Subspace error", ANY_KIND, Subspace(subspace::error)).mean(),
];

const fn loss(
    name: &'static str,
    title: &'static str,
    kinds: &'static [TargetKind],
    formula: Definition,
) -> Metric {
    Metric {
        name,
        title,
        lower_is_better: true,
        is_mean: false,
        kinds,
        formula,
    }
}

const fn gain(
    name: &'static str,
    title: &'static str,
    kinds: &'static [TargetKind],
    formula: Definition,
) -> Metric {
    Metric {
        lower_is_better: false,
        ..loss(name, title, kinds, formula)
    }
}

impl Metric {
    const fn mean(self) -> Self {
        Self {
            is_mean: true,
            ..self
        }
    }
}

pub fn find(name: &str) -> Option<&'static Metric> {
    (ALL.iter().find(|metric| metric.name == name)).or_else(|| at_another_number(name))
}

/// Such as `ndcg@5` or `width@0.8`. Each is made once, and lives as long as the table does.
fn at_another_number(name: &str) -> Option<&'static Metric> {
    static MADE: Mutex<BTreeMap<&str, &Metric>> = Mutex::new(BTreeMap::new());
    let (stem, digits) = name.split_once('@')?;
    let (listed, usual) = ALL
        .iter()
        .find_map(|metric| Some((metric, metric.name.strip_prefix(stem)?.strip_prefix('@')?)))?;
    let is_plain = |places: &usize| *places > 0 && places.to_string() == digits;
    let is_share = |share: &f64| *share > 0.0 && *share < 1.0;
    let formula = match listed.formula {
        Queries(formula, _, measure) => {
            Queries(formula, digits.parse().ok().filter(is_plain)?, measure)
        }
        Ranges(formula, _) => Ranges(formula, digits.parse().ok().filter(is_share)?),
        _ => return None,
    };
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    if !made.contains_key(name) {
        let metric: &Metric = Box::leak(Box::new(Metric {
            name: name.to_owned().leak(),
            title: listed.title.replace(usual, digits).leak(),
            formula,
            ..*listed
        }));
        made.insert(metric.name, metric);
    }
    Some(made[name])
}

/// The metrics of a spec that lists none, in the table's order.
pub fn defaults(data: &Dataset) -> Vec<&'static Metric> {
    let usual = |target: &Target| -> &[&str] {
        match target.kind {
            _ if data.queries.is_some() && (target.kind != Class || target.labels.len() <= 2) => {
                &[DEFAULT_FOR_QUERIES]
            }
            Ordinal => &["mae", "mze", "c-index"],
            Class => &["auc", "log-loss"],
            Real if data.tasks.is_some() => &["rmse", "explained-variance"],
            Real => &["rmse", "r2"],
        }
    };
    let is_usual =
        |metric: &&Metric| (data.targets.iter()).any(|target| usual(target).contains(&metric.name));
    let is_priced = |metric: &&Metric| metric.needs_costs() && data.costs.is_some();
    let ranks_for_users = |metric: &&Metric| {
        metric.name == DEFAULT_FOR_QUERIES
            && (0..data.targets.len()).all(|at| metric.applies(data, at))
    };
    (ALL.iter()
        .filter(|metric| is_priced(metric) || is_usual(metric) || ranks_for_users(metric)))
    .collect()
}

/// What a saved model is judged by, in training and on new rows. The first leads.
pub fn of_saved_model(data: &Dataset, target: usize) -> Vec<&'static Metric> {
    let mut all = defaults(data);
    let further = ["rps", "r2", "coverage@0.9", "width@0.9"].into_iter();
    for metric in further.filter_map(find) {
        all.extend((!all.contains(&metric)).then_some(metric));
    }
    // Among several targets, an ordinal one brings MAE and MZE along.
    let is_borrowed = |metric: &Metric| {
        matches!(metric.name, "mae" | "mze") && data.targets[target].kind != Ordinal
    };
    all.retain(|metric| metric.applies(data, target) && !is_borrowed(metric));
    all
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
