//! The test rows of all splits as one set, for metrics that mean nothing on a few rows.
//!
//! On one row AMAE and RMSE are both the MAE, kappa is 0 or undefined, and there is no pair to order.

use rankbench_models::metrics::{Metric, Prediction};
use rankbench_study::plan::{Plan, PlannedDataset};

use super::run::Run;
use crate::text::listed;

/// On fewer test rows than this, or than there are labels, a mean over the splits is biased.
const FEW_ROWS: usize = 10;

pub fn is_needed(dataset: &PlannedDataset, metric: &Metric, target: usize) -> bool {
    let sizes = dataset.splits.iter().map(|split| split.test.len());
    let usual = sizes.clone().sum::<usize>() / sizes.len();
    // Pairwise metrics would compare scores from different fits, so they are pooled only if undefined.
    let is_biased =
        usual < FEW_ROWS.max(dataset.data.targets[target].labels.len()) && !metric.counts_pairs();
    !metric.is_mean && sizes.len() > 1 && (is_biased || sizes.clone().any(|size| size == 1))
}

pub fn rows(dataset: &PlannedDataset) -> Vec<usize> {
    let rows = dataset.splits.iter().flat_map(|split| &split.test);
    rows.copied().collect()
}

/// Of [`rows`]. `None` if any split failed.
pub fn prediction(
    run: Run,
    dataset: usize,
    method: usize,
    metric: &Metric,
    target: usize,
    seed: usize,
) -> Option<Prediction> {
    let outcomes = run.outcomes_of(dataset, method).iter();
    let parts =
        Vec::from_iter(outcomes.filter_map(|one| one.prediction(run.plan, metric, target, seed)));
    let parts = Vec::from_iter(parts.iter().map(|part| &**part));
    (parts.len() == run.plan.datasets[dataset].splits.len()).then(|| Prediction::joined(&parts))
}

/// Says which metrics were pooled, since `scores.csv` then has one value for all the splits.
pub fn small_test_sets(plan: &Plan) -> Option<String> {
    let (mut metrics, mut datasets) = (Vec::new(), Vec::new());
    for measured in plan.measured() {
        for (dataset, target) in plan.datasets.iter().zip(&measured.targets) {
            if target.is_some_and(|target| is_needed(dataset, measured.metric, target)) {
                metrics.push(measured.metric.name);
                datasets.push(&dataset.family);
            }
        }
    }
    (!metrics.is_empty()).then(|| {
        format!(
            "on {}, each split tests on few rows (as in leave-one-out), so the test rows of all splits are pooled for {}, under split 0",
            listed(datasets), listed(metrics)
        )
    })
}
