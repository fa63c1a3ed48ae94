//! The test rows of all splits as one data set, with a row repeated each time that it was tested.

use std::collections::BTreeMap;

use ndarray::Array2;
use rankbench_models::data::{Dataset, Frame, Grouping, Target};
use rankbench_models::model::Model;
use rankbench_study::plan::PlannedDataset;

use super::pooled;

pub struct PooledTestSet {
    /// Without features. A query or a user that was tested twice has two lists.
    pub data: Dataset,
    /// For each of its rows, that of the planned data set.
    pub origins: Vec<usize>,
    /// For each of its rows, its independent unit: its group, query, user or row, numbered from 0.
    pub units: Vec<usize>,
    /// Of its rows: by each column under `by`, and into new and known users if it has both.
    pub subgroups: Vec<Grouping>,
    /// With `user`, how many of its rows are of new users.
    pub of_new_users: Option<usize>,
}

impl PooledTestSet {
    /// In the order of [`pooled::prediction`].
    pub fn new(dataset: &PlannedDataset) -> Self {
        let origins = pooled::rows(dataset);
        let mut data = without_features(&dataset.data, &origins);
        if let Some(Grouping { of_row, names, .. }) = data.queries.as_mut().or(data.users.as_mut())
        {
            let sizes = dataset.splits.iter().map(|split| split.test.len());
            let splits = sizes
                .enumerate()
                .flat_map(|(split, size)| std::iter::repeat_n(split, size));
            *of_row = numbered(splits.zip(of_row.iter().copied()));
            *names = vec![String::new(); of_row.iter().max().map_or(0, |last| last + 1)];
        }
        Self {
            data,
            units: units(&dataset.data, &origins),
            subgroups: dataset
                .subgroups
                .iter()
                .map(|by| of_rows(by, &origins))
                .collect(),
            of_new_users: None,
            origins,
        }
        .with_users(
            dataset
                .data
                .conventions
                .user
                .as_ref()
                .zip(has_trained_user(dataset)),
        )
    }

    /// Every row, tested once by a saved model.
    pub fn of_all(data: &Dataset, subgroups: Vec<Grouping>, model: &Model) -> Self {
        let origins = Vec::from_iter(0..data.rows());
        Self {
            data: without_features(data, &origins),
            units: units(data, &origins),
            subgroups,
            of_new_users: None,
            origins,
        }
        .with_users(
            model
                .conventions
                .user
                .as_ref()
                .zip(model.knows_users(&data.frame)),
        )
    }

    /// `users` has the name of their column, and whether each row's user is known.
    fn with_users(mut self, users: Option<(&String, Vec<bool>)>) -> Self {
        let Some((column, is_known)) = users else {
            return self;
        };
        let of_row = Vec::from_iter(is_known.iter().map(|&is_known| usize::from(!is_known)));
        let new: usize = of_row.iter().sum();
        self.of_new_users = Some(new);
        if 0 < new && new < of_row.len() {
            let column = match self.subgroups.iter().any(|by| by.column == *column) {
                true => format!("{column} (known or new)"),
                false => column.clone(),
            };
            let names = vec!["known".to_owned(), "new".to_owned()];
            self.subgroups.push(Grouping {
                column,
                names,
                of_row,
            });
        }
        self
    }
}

/// For each tested row, whether its user has a training row in the same split.
fn has_trained_user(dataset: &PlannedDataset) -> Option<Vec<bool>> {
    let (data, users) = (&dataset.data, dataset.data.users.as_ref()?);
    let mut all = Vec::new();
    for split in &dataset.splits {
        let mut is_known = vec![false; users.names.len()];
        let trained = split.train.iter().filter(|&&row| data.weight(row) > 0.0);
        trained.for_each(|&row| is_known[users.of_row[row]] = true);
        all.extend(split.test.iter().map(|&row| is_known[users.of_row[row]]));
    }
    Some(all)
}

fn of_rows(all: &Grouping, rows: &[usize]) -> Grouping {
    Grouping {
        column: all.column.clone(),
        names: all.names.clone(),
        of_row: rows.iter().map(|&row| all.of_row[row]).collect(),
    }
}

/// All that a metric reads of these rows.
pub fn without_features(data: &Dataset, rows: &[usize]) -> Dataset {
    let pick = |all: &Vec<f64>| rows.iter().map(|&row| all[row]).collect();
    let grouping = |all: &Grouping| of_rows(all, rows);
    let target = |all: &Target| Target {
        values: pick(&all.values),
        ..all.clone()
    };
    let frame = Frame::of_numbers(Array2::zeros((rows.len(), 0)));
    Dataset {
        tasks: data.tasks.as_ref().map(grouping),
        queries: data.queries.as_ref().map(grouping),
        users: data.users.as_ref().map(grouping),
        weights: data.weights.as_ref().map(pick),
        costs: data.costs.clone(),
        relevance: data.relevance.clone(),
        ..Dataset::new(frame, data.targets.iter().map(target).collect())
    }
}

/// The independent unit of each of `rows`. Rows of one group or user, and copies, share theirs.
pub fn units(data: &Dataset, rows: &[usize]) -> Vec<usize> {
    let first = |row: usize| data.copies.as_ref().map_or(row, |first| first[row]);
    let unit = |&row: &usize| {
        (data.split_groups().or(data.users.as_ref()))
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
