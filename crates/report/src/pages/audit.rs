//! The splits and the test predictions row by row, so that anyone can reuse or audit them.

use std::borrow::Cow;

use rankbench_models::data::Target;
use rankbench_models::metrics;
use rankbench_study::plan::{Plan, TargetMetric};
use rankbench_study::runner::EvaluationResult;
use rankbench_tables::write::{File, shield};
use rayon::prelude::*;

use crate::folder::csv_file::{csv_bytes, number_cell};

/// CSV, a split at a time, since all of them may be larger than memory.
pub fn splits(plan: &Plan) -> impl Iterator<Item = Vec<u8>> {
    let parts = plan.datasets.iter().flat_map(|dataset| {
        dataset.splits.iter().enumerate().map(|(index, split)| {
            let sides = [
                (&split.train[..], "train"),
                (dataset.validation_rows(index), "validation"),
                (&split.test, "test"),
            ];
            let mut rows = Vec::from_iter(
                sides
                    .iter()
                    .flat_map(|&(rows, role)| rows.iter().map(move |&row| (row, role))),
            );
            rows.sort_by_key(|&(row, _)| row);
            csv_bytes(rows.into_iter().map(|(row, role)| {
                let row = dataset.data.file_row(row);
                [
                    shield(&dataset.name),
                    index.to_string().into(),
                    row.to_string().into(),
                    role.into(),
                ]
            }))
        })
    });
    std::iter::once(b"dataset,split,row,role\n".to_vec()).chain(parts)
}

/// `predictions.csv`. It has a column of probabilities for each label of any target, and the
/// ends of the ranges that the metrics measure.
pub fn test_predictions(plan: &Plan, outcomes: &[EvaluationResult]) -> File {
    let mut labels: Vec<&String> = Vec::new();
    for target in plan
        .datasets
        .iter()
        .flat_map(|dataset| &dataset.data.targets)
    {
        labels.extend(Vec::from_iter(
            target.labels.iter().filter(|label| !labels.contains(label)),
        ));
    }
    let header = [
        "dataset",
        "method",
        "split",
        "seed",
        "row",
        "target",
        "truth",
        "prediction",
        "score",
    ];
    let header = header
        .into_iter()
        .filter(|&name| name != "seed" || plan.seeds > 1);
    let header =
        (header.map(Cow::from)).chain(labels.iter().map(|label| format!("p:{label}").into()));
    let ends = |coverage| ["low", "high"].map(|end| Cow::from(format!("{end}@{coverage}")));
    let header = header.chain(coverages(plan).into_iter().flat_map(ends));
    let (mut bytes, measured) = (csv_bytes([header]), plan.measured());
    for outcomes in outcomes.chunks(rayon::current_num_threads()) {
        let parts: Vec<Vec<u8>> = outcomes
            .par_iter()
            .flat_map_iter(|outcome| {
                (0..plan.seeds).map(|seed| rows_of(plan, outcome, seed, &measured, &labels))
            })
            .collect();
        parts.iter().for_each(|part| bytes.extend(part));
    }
    ("predictions.csv".to_owned(), bytes)
}

fn coverages(plan: &Plan) -> Vec<f64> {
    let metrics = plan.metrics.iter().filter_map(|name| metrics::find(name));
    let mut coverages = Vec::from_iter(metrics.filter_map(|metric| metric.coverage()));
    coverages.sort_by(f64::total_cmp);
    coverages.dedup();
    coverages
}

fn rows_of(
    plan: &Plan,
    outcome: &EvaluationResult,
    seed: usize,
    measured: &[TargetMetric],
    labels: &[&String],
) -> Vec<u8> {
    let Some(record) = outcome
        .record()
        .and_then(|record| record.by_seed().nth(seed))
    else {
        return Vec::new();
    };
    let dataset = &plan.datasets[outcome.dataset];
    let targets = &dataset.data.targets;
    let position =
        |target: &Target, label: &String| target.labels.iter().position(|other| other == label);
    let columns: Vec<Vec<Option<usize>>> = (targets
        .iter()
        .map(|target| labels.iter().map(|label| position(target, label)).collect()))
    .collect();
    let split = &dataset.splits[outcome.split];
    // What the target's first metric scores.
    let of_target = |t: usize| {
        let first = measured
            .iter()
            .find(|m| m.targets[outcome.dataset] == Some(t));
        let scored = first.and_then(|first| outcome.prediction(plan, first.metric, t, seed));
        scored.unwrap_or(Cow::Borrowed(&record.predictions[t]))
    };
    let predictions = &Vec::from_iter((0..targets.len()).map(of_target));
    let (coverages, indices) = (coverages(plan), 0..targets.len());
    let ranges = &Vec::from_iter(indices.map(|t| {
        let of_target = measured
            .iter()
            .filter(|m| m.targets[outcome.dataset] == Some(t));
        let of_coverage = |&coverage: &f64| {
            let metric = of_target
                .clone()
                .find(|m| m.metric.coverage() == Some(coverage))?
                .metric;
            outcome.prediction(plan, metric, t, seed)?.ranges(coverage)
        };
        Vec::from_iter(coverages.iter().map(of_coverage))
    }));
    let rows = split.test.iter().enumerate();
    let cells = rows.flat_map(|(i, &row)| (0..targets.len()).map(move |t| (i, row, t)));
    csv_bytes(cells.map(|(i, row, t)| {
        let (target, prediction) = (&targets[t], &predictions[t]);
        let start = [
            shield(&dataset.name),
            shield(&plan.methods[outcome.method].name),
            outcome.split.to_string().into(),
        ];
        let seed = (plan.seeds > 1).then(|| seed.to_string().into());
        let cells = [
            dataset.data.file_row(row).to_string().into(),
            shield(&target.name),
            spell(target, target.values[row]),
            spell(target, prediction.values[i]),
            number_cell(Some(prediction.scores[i])),
        ];
        let probability = move |column: &Option<usize>| {
            number_cell(
                prediction
                    .probabilities
                    .as_ref()
                    .zip(*column)
                    .map(|(all, label)| all[(i, label)]),
            )
        };
        start
            .into_iter()
            .chain(seed)
            .chain(cells)
            .chain(columns[t].iter().map(probability))
            .chain(ranges[t].iter().flat_map(move |all| {
                let ends = all.as_ref().map_or([f64::NAN; 2], |all| all[i]);
                ends.map(|end| spell(target, end))
            }))
    }))
}

fn spell(target: &Target, value: f64) -> Cow<'_, str> {
    match target.labels.get(value as usize) {
        Some(label) if !value.is_nan() => shield(label),
        _ => number_cell(Some(value)),
    }
}
