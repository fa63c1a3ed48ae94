//! From a learner's training rows to what the trees are given.

use crate::contract::{Monotone, Training};
use crate::data::Split;
use crate::trees::{Objective, Problem, Table};

/// What one set of trees is to learn, and under which rule.
#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub objectives: &'a [Objective],
    pub monotone: &'a Monotone,
}

impl Goal<'_> {
    /// Lends `fit` the problem of reaching it on a split of the training rows.
    pub fn pose<T>(self, training: &Training, split: &Split, fit: impl FnOnce(Problem) -> T) -> T {
        let (frame, rows) = (
            &training.data.frame,
            [&split.train[..], &split.test].concat(),
        );
        let is_category = frame.columns.iter().map(|column| column.labels().is_some());
        fit(Problem {
            table: Table {
                x: frame.cells.view(),
                is_category: &Vec::from_iter(is_category),
                trends: &self.monotone.trends(&frame.columns),
            },
            objectives: self.objectives,
            rows: &rows,
            trained: split.train.len(),
            weights: &training.relative_weights(&rows),
            progress: training.progress,
        })
    }
}
