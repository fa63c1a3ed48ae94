//! Methods so far behind the rest, such as a constant prediction, that they would squash an axis.

use crate::findings::analysis::Analysis;

/// A method straggles if it is behind the others by this many times the room that they take.
const GAP: f64 = 1.0;

/// Those of `methods` that straggle on a data set: never more than half, and two are left.
pub fn on(analysis: &Analysis, dataset: usize, methods: &[usize]) -> Vec<usize> {
    let measure = analysis.measure;
    let mut order = analysis.by_mean(dataset);
    order.retain(|m| methods.contains(m));
    let (mut worst, mut best) = (f64::INFINITY, f64::NEG_INFINITY);
    for (ahead, estimate) in (order.iter().filter_map(|&m| measure.spread(dataset, m))).enumerate()
    {
        let gap = worst - measure.merit(estimate.value);
        if ahead >= order.len().div_ceil(2).max(2) && best > worst && gap > GAP * (best - worst) {
            return order.split_off(ahead);
        }
        let (low, high) = estimate
            .interval
            .unwrap_or((estimate.value, estimate.value));
        for end in [low, high].map(|end| measure.merit(end)) {
            (worst, best) = (worst.min(end), best.max(end));
        }
    }
    Vec::new()
}

/// The methods by rank, without the last ones where they straggle on most data sets.
pub fn contenders(analysis: &Analysis) -> Vec<usize> {
    let mut ranked = analysis.by_rank();
    let datasets = analysis.measure.datasets();
    let behind: Vec<Vec<usize>> = datasets.map(|d| on(analysis, d, &ranked)).collect();
    let straggles =
        |m: &usize| 2 * behind.iter().filter(|all| all.contains(m)).count() > behind.len();
    while ranked.len() > 2 && ranked.last().is_some_and(straggles) {
        ranked.pop();
    }
    ranked
}

/// For a caption: who is not among the `contenders`.
pub fn note(analysis: &Analysis, contenders: &[usize]) -> String {
    let behind = analysis.methods.iter().filter(|m| !contenders.contains(m));
    let names: Vec<&str> = behind.map(|&m| &*analysis.scores.methods[m]).collect();
    match names.is_empty() {
        true => String::new(),
        false => format!(" Far behind, and not drawn: {}.", names.join(", ")),
    }
}
