//! Reads `metrics:`, and holds each metric against the data that it is to score.

use std::collections::BTreeSet;

use rankbench_models::contract::OutOfFold;
use rankbench_models::metrics;
use rankbench_models::metrics::{Calibration, Metric};
use rankbench_tables::fault::InputError;

use super::planned::PlannedDataset;
use super::queries;
use crate::spec::{Fields, Node, Protocol, metric};

/// The metrics listed in a spec, or else those that suit the targets.
pub fn metrics(spec: Fields, datasets: &[PlannedDataset]) -> Result<Vec<String>, InputError> {
    let mut chosen = Vec::new();
    match spec.get("metrics") {
        None => {
            chosen.extend(datasets.iter().flat_map(|d| metrics::defaults(&d.data)));
            if let Some(node) = spec.get("datasets") {
                (chosen.iter()).try_for_each(|metric| queries::check(metric, node, datasets))?;
            }
        }
        Some(list) => {
            for node in list.some_items()? {
                chosen.push(applicable_metric(node, datasets)?);
            }
            let unscored = |d: &&PlannedDataset| !chosen.iter().any(|metric| applies(metric, d));
            if let Some(dataset) = datasets.iter().find(unscored) {
                let error = list.error(format!("none of these metrics suits '{}'", dataset.name));
                let names = applicable_names(std::slice::from_ref(dataset));
                return Err(error.remedy(format!("add one of: {names}")));
            }
        }
    }
    let mut seen = BTreeSet::new();
    let names = chosen.iter().map(|metric| metric.name);
    let distinct = names.filter(|&name| seen.insert(name));
    Ok(distinct.map(str::to_owned).collect())
}

/// The one that the protocol names, or else the default for this data.
pub fn tuning_metric(
    protocol: &Protocol,
    datasets: &[PlannedDataset],
) -> Result<&'static str, InputError> {
    if let Some(node) = protocol.tune_metric_node {
        return Ok(applicable_metric(node, datasets)?.name);
    }
    let mut special = ["cost", metrics::DEFAULT_FOR_QUERIES]
        .into_iter()
        .filter_map(metrics::find);
    let targets = datasets
        .iter()
        .flat_map(|d| (0..d.data.targets.len()).map(|at| (&d.data, at)));
    let special = special.find(|metric| {
        targets
            .clone()
            .any(|(data, at)| metric.applies_unasked(data, at))
    });
    Ok(special.map_or(protocol.tune_metric, |metric| metric.name))
}

fn applicable_metric(
    node: &Node,
    datasets: &[PlannedDataset],
) -> Result<&'static Metric, InputError> {
    let metric = metric(node)?;
    let name = metric.name;
    queries::check(metric, node, datasets)?;
    check_coverage(metric, node, datasets)?;
    if datasets.iter().any(|dataset| applies(metric, dataset)) {
        return Ok(metric);
    }
    if metric.needs_queries() && datasets.iter().all(|d| d.data.ranked_lists().is_none()) {
        let cause = format!("'{name}' is a mean over queries, and no data set has a `query`");
        let remedy = "add `query: COLUMN` to the data set, naming the column that says which rows \
                      are ranked against each other, or `user: COLUMN` to rank each user's rows";
        return Err(node.error(cause).remedy(remedy));
    }
    if metric.needs_costs() {
        let error = node.error(format!(
            "'{name}' is the mean cost, and no data set has `costs`"
        ));
        return Err(
            error.remedy("add `costs: {under: 4, over: 1}` to the data set, with your own figures")
        );
    }
    let error = node.error(format!("'{name}' suits no target of any data set"));
    Err(error.remedy(format!("use one of: {}", applicable_names(datasets))))
}

/// Ranges are calibrated on each split's training rows, or on enough of them.
fn check_coverage(
    metric: &Metric,
    node: &Node,
    datasets: &[PlannedDataset],
) -> Result<(), InputError> {
    let needed = metric.coverage().map_or(0, Calibration::rows_needed);
    for dataset in datasets.iter().filter(|dataset| applies(metric, dataset)) {
        let sizes = dataset.splits.iter().map(|split| split.train.len());
        let rows = sizes.fold(OutOfFold::ENOUGH, usize::min);
        if rows < needed {
            let cause = format!(
                "there are too few rows to calibrate '{}': it takes {needed}, and a split of '{}' \
                 calibrates on {rows}",
                metric.name, dataset.name
            );
            return Err(node.error(cause).remedy(match rows < OutOfFold::ENOUGH {
                true => "ask for a lower coverage, or train on more rows",
                false => "ask for a lower coverage",
            }));
        }
    }
    Ok(())
}

fn applies(metric: &Metric, dataset: &PlannedDataset) -> bool {
    (0..dataset.data.targets.len()).any(|target| metric.applies(&dataset.data, target))
}

fn applicable_names(datasets: &[PlannedDataset]) -> String {
    let suits = |metric: &&Metric| datasets.iter().any(|dataset| applies(metric, dataset));
    let names: Vec<&str> = metrics::ALL.iter().filter(suits).map(|m| m.name).collect();
    names.join(", ")
}
