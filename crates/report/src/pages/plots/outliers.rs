//! Methods so far behind the rest, such as a constant prediction, that they would compress an axis.

use crate::findings::analysis::Analysis;

/// A method is an outlier if it is behind the others by this many times their range.
const GAP: f64 = 1.0;

/// Those of `methods` that are outliers on a data set: never more than half, and two are left.
pub fn on(analysis: &Analysis, dataset: usize, methods: &[usize]) -> Vec<usize> {
    let measure = analysis.measure;
    let mut order = analysis.by_mean(dataset);
    order.retain(|m| methods.contains(m));
    let (mut worst, mut best) = (f64::INFINITY, f64::NEG_INFINITY);
    for (ahead, estimate) in (order.iter().filter_map(|&m| measure.spread(dataset, m))).enumerate()
    {
        let gap = worst - measure.signed_score(estimate.value);
        if ahead >= order.len().div_ceil(2).max(2) && best > worst && gap > GAP * (best - worst) {
            return order.split_off(ahead);
        }
        let (low, high) = estimate.ends();
        for end in [low, high].map(|end| measure.signed_score(end)) {
            (worst, best) = (worst.min(end), best.max(end));
        }
    }
    Vec::new()
}

/// The methods by rank, without the last ones where they are outliers on most data sets.
pub fn inliers(analysis: &Analysis) -> Vec<usize> {
    let mut ranked = analysis.by_rank();
    let datasets = analysis.measure.datasets();
    let behind: Vec<Vec<usize>> = datasets.map(|d| on(analysis, d, &ranked)).collect();
    let is_outlier =
        |m: &usize| 2 * behind.iter().filter(|all| all.contains(m)).count() > behind.len();
    while ranked.len() > 2 && ranked.last().is_some_and(is_outlier) {
        ranked.pop();
    }
    ranked
}

/// For a caption: the methods that are not `inliers`.
pub fn note(analysis: &Analysis, inliers: &[usize]) -> String {
    let behind = analysis.methods.iter().filter(|m| !inliers.contains(m));
    let names: Vec<&str> = behind.map(|&m| &*analysis.scores.methods[m]).collect();
    match names.is_empty() {
        true => String::new(),
        false => format!(" Far behind, and not drawn: {}.", names.join(", ")),
    }
}
