//! The test rows of all splits as one set, for metrics that mean nothing on a row or two.
//!
//! On one row AMAE and RMSE are both the MAE, kappa is 0 or undefined, and there is no pair to order.

use ndarray::{Axis, concatenate};
use rankbench_models::metrics::{Calibrations, Metric, Prediction};
use rankbench_study::plan::{Plan, PlannedDataset};
use rankbench_tables::fault::counted;

use super::run::Run;
use crate::text::listed;

/// On fewer test rows than this, or than there are labels, a mean over the splits is biased.
const FEW_ROWS: usize = 10;

pub fn is_needed(dataset: &PlannedDataset, metric: &Metric) -> bool {
    let splits = &dataset.splits;
    !metric.is_mean && splits.len() > 1 && splits.iter().any(|split| split.test.len() == 1)
}

pub fn rows(dataset: &PlannedDataset) -> Vec<usize> {
    let rows = dataset.splits.iter().flat_map(|split| &split.test);
    rows.copied().collect()
}

/// Of [`rows`]. `None` if any split failed.
pub fn prediction(run: Run, dataset: usize, method: usize, target: usize) -> Option<Prediction> {
    let parts: Vec<&Prediction> = (run.records(dataset, method))
        .map(|record| &record.predictions[target])
        .collect();
    let joined = |part: fn(&Prediction) -> &Vec<f64>| {
        parts.iter().copied().flat_map(part).copied().collect()
    };
    let probabilities: Option<Vec<_>> = parts
        .iter()
        .map(|part| Some(part.probabilities.as_ref()?.view()))
        .collect();
    (parts.len() == run.plan.datasets[dataset].splits.len()).then(|| Prediction {
        values: joined(|part| &part.values),
        scores: joined(|part| &part.scores),
        probabilities: probabilities.and_then(|all| concatenate(Axis(0), &all).ok()),
        calibrations: Calibrations::joined(parts.iter().map(|part| &part.calibrations)),
    })
}

/// Warnings for the metrics that were pooled, and for those whose test sets are barely larger.
pub fn small_test_sets(plan: &Plan) -> Vec<String> {
    let (mut pooled, mut small) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    let mut fewest = usize::MAX;
    for measured in plan.measured().iter().filter(|m| !m.metric.is_mean) {
        for (dataset, target) in plan.datasets.iter().zip(&measured.targets) {
            let Some(target) = target.filter(|_| dataset.splits.len() > 1) else {
                continue;
            };
            let usual = rows(dataset).len() / dataset.splits.len();
            let [metrics, datasets] = if is_needed(dataset, measured.metric) {
                &mut pooled
            } else if usual < FEW_ROWS.max(dataset.data.targets[target].labels.len()) {
                fewest = fewest.min(usual);
                &mut small
            } else {
                continue;
            };
            metrics.push(measured.metric.name);
            datasets.push(&dataset.family);
        }
    }
    let mut warnings = Vec::new();
    if let [metrics, datasets] = pooled
        && !metrics.is_empty()
    {
        warnings.push(format!(
            "on {}, some splits test on one row (leave-one-out), so the test rows of all splits are pooled for {}, under split 0",
            listed(datasets), listed(metrics)
        ));
    }
    if let [metrics, datasets] = small
        && !metrics.is_empty()
    {
        warnings.push(format!(
            "on {}, the splits have so few test rows (about {}) that the mean of {} over them is biased; \
             use fewer folds, or leave-one-out, which is pooled",
            listed(datasets), counted(fewest, "row"), listed(metrics)
        ));
    }
    warnings
}
