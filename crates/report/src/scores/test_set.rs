//! The test rows of all splits as one data set, with a row repeated each time that it was tested.

use std::collections::BTreeMap;

use ndarray::Array2;
use rankbench_models::data::{Dataset, Frame, Grouping, Target};
use rankbench_study::plan::PlannedDataset;

use super::pooled;

pub struct PooledTestSet {
    /// Without features. A query that was tested twice is two queries.
    pub data: Dataset,
    /// For each of its rows, that of the planned data set.
    pub origins: Vec<usize>,
    /// For each of its rows, its independent unit: its group, query or row, numbered from 0.
    pub units: Vec<usize>,
}

impl PooledTestSet {
    /// In the order of [`pooled::prediction`].
    pub fn new(dataset: &PlannedDataset) -> Self {
        let origins = pooled::rows(dataset);
        let mut data = without_features(&dataset.data, &origins);
        if let Some(Grouping { of_row, names, .. }) = &mut data.queries {
            let sizes = dataset.splits.iter().map(|split| split.test.len());
            let splits = sizes
                .enumerate()
                .flat_map(|(split, size)| std::iter::repeat_n(split, size));
            *of_row = numbered(splits.zip(of_row.iter().copied()));
            *names = vec![String::new(); of_row.iter().max().map_or(0, |last| last + 1)];
        }
        let units = units(&dataset.data, &origins);
        Self {
            data,
            origins,
            units,
        }
    }

    /// Every row, tested once.
    pub fn of_all(data: &Dataset) -> Self {
        let origins = Vec::from_iter(0..data.rows());
        Self {
            data: without_features(data, &origins),
            units: units(data, &origins),
            origins,
        }
    }
}

/// All that a metric reads of these rows.
pub fn without_features(data: &Dataset, rows: &[usize]) -> Dataset {
    let pick = |all: &Vec<f64>| rows.iter().map(|&row| all[row]).collect();
    let grouping = |all: &Grouping| Grouping {
        column: all.column.clone(),
        names: all.names.clone(),
        of_row: rows.iter().map(|&row| all.of_row[row]).collect(),
    };
    let target = |all: &Target| Target {
        values: pick(&all.values),
        ..all.clone()
    };
    let frame = Frame::of_numbers(Array2::zeros((rows.len(), 0)));
    Dataset {
        tasks: data.tasks.as_ref().map(grouping),
        queries: data.queries.as_ref().map(grouping),
        weights: data.weights.as_ref().map(pick),
        costs: data.costs.clone(),
        relevance: data.relevance.clone(),
        ..Dataset::new(frame, data.targets.iter().map(target).collect())
    }
}

/// The independent unit of each of `rows`. Rows of one group, and copies, share theirs.
pub fn units(data: &Dataset, rows: &[usize]) -> Vec<usize> {
    let first = |row: usize| data.copies.as_ref().map_or(row, |first| first[row]);
    let unit = |&row: &usize| {
        data.split_groups()
            .map_or(first(row), |groups| groups.of_row[row])
    };
    numbered(rows.iter().map(unit))
}

/// From 0, in the order of first appearance.
pub fn numbered<Key: Ord>(keys: impl Iterator<Item = Key>) -> Vec<usize> {
    let mut numbers = BTreeMap::new();
    let number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    keys.map(number).collect()
}
