//! From a learner's training rows to what the trees are given.

use crate::contract::{Monotone, Training};
use crate::data::Split;
use crate::trees::{Problem, Table, TreeTarget};

/// What one set of trees is to learn, and under which monotone constraints.
#[derive(Clone, Copy)]
pub struct TreeGoal<'a> {
    pub objectives: &'a [TreeTarget],
    pub monotone: &'a Monotone,
}

impl TreeGoal<'_> {
    /// Calls `fit` with the trees' problem on a split of the training rows.
    pub fn with_problem<T>(
        self,
        training: &Training,
        split: &Split,
        fit: impl FnOnce(Problem) -> T,
    ) -> T {
        let frame = &training.data.frame;
        let rows = [&split.train[..], &split.test].concat();
        let is_category = frame.columns.iter().map(|column| column.labels().is_some());
        fit(Problem {
            table: Table {
                x: frame.cells.view(),
                is_category: &Vec::from_iter(is_category),
                monotone: &self.monotone.signs(&frame.columns),
            },
            objectives: self.objectives,
            rows: &rows,
            train_len: split.train.len(),
            weights: &training.relative_weights(&rows),
            progress: training.progress,
        })
    }
}
