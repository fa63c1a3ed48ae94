//! A data set with other rows or other features.

use ndarray::{Array2, Axis};

use super::dataset::{Dataset, Split};
use super::frame::Frame;

impl Dataset {
    /// The same rows with other features. It copies neither the old features nor the given splits.
    pub(crate) fn with_frame(&self, frame: Frame) -> Self {
        Self {
            frame,
            targets: self.targets.clone(),
            tasks: self.tasks.clone(),
            groups: self.groups.clone(),
            queries: self.queries.clone(),
            users: self.users.clone(),
            times: self.times.clone(),
            gap: self.gap,
            copies: self.copies.clone(),
            weights: self.weights.clone(),
            costs: self.costs.clone(),
            relevance: self.relevance.clone(),
            given_splits: None,
            true_subspace: None,
            conventions: self.conventions.clone(),
            label_encodings: Vec::new(),
            left_out: self.left_out.clone(),
            cases_left_out: self.cases_left_out,
            file_rows: self.file_rows.clone(),
        }
    }

    /// What splitting needs, for folds over rows where groups or times leave none. Copies stay tied.
    pub(crate) fn without_groups_or_times(&self) -> Self {
        let no_features = Frame::of_numbers(Array2::zeros((self.rows(), 0)));
        Self {
            copies: self.copies.clone(),
            ..Self::new(no_features, self.targets.clone())
        }
    }

    /// With these rows, each as often as it is listed.
    pub fn with_rows(mut self, rows: &[usize]) -> Self {
        fn pick<T: Copy>(all: &mut Vec<T>, rows: &[usize]) {
            *all = rows.iter().map(|&row| all[row]).collect();
        }
        for Split { train, test } in self.given_splits.iter_mut().flatten() {
            for side in [train, test] {
                let is_on_side = |&at: &usize| side.binary_search(&rows[at]).is_ok();
                *side = (0..rows.len()).filter(is_on_side).collect();
            }
        }
        self.file_rows = rows.iter().map(|&row| self.file_row(row)).collect();
        let cells = self.frame.cells.select(Axis(0), rows);
        self.frame.cells = cells.as_standard_layout().into_owned();
        (self.targets.iter_mut()).for_each(|target| pick(&mut target.values, rows));
        for grouping in [
            &mut self.tasks,
            &mut self.groups,
            &mut self.queries,
            &mut self.users,
        ]
        .into_iter()
        .flatten()
        {
            pick(&mut grouping.of_row, rows);
        }
        for numbers in [&mut self.times, &mut self.weights].into_iter().flatten() {
            pick(numbers, rows);
        }
        self.copies = None;
        self
    }
}
