//! Rows that differ from one to the next in a few cells. Explanations predict many such rows, and
//! most predictors can follow the changes for far less than it costs to read every row whole.

use ndarray::{Array2, ArrayView1};

use super::batches::BATCH_ROWS;
use crate::data::TargetShape;
use crate::metrics::Prediction;

/// Each row is `start`, with the changes up to that row.
#[derive(Clone, Debug)]
pub struct Walk {
    pub start: Vec<f64>,
    /// In the order of their rows.
    pub changes: Vec<Change>,
    pub rows: usize,
}

/// From this row of a walk on, the column has this value.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub row: usize,
    pub column: usize,
    pub value: f64,
}

/// Walks to predict, whose rows follow each other. There is at least one row.
#[derive(Clone, Copy)]
pub struct WalkBatch<'a> {
    pub walks: &'a [Walk],
    /// The task of each row, or empty if the model reads none.
    pub tasks: &'a [usize],
    pub targets: &'a [TargetShape],
}

impl Walk {
    /// For each row, its changes.
    pub fn steps(&self) -> impl Iterator<Item = &[Change]> {
        let mut rest = &self.changes[..];
        (0..self.rows).map(move |row| {
            let count = rest.iter().take_while(|change| change.row == row).count();
            rest.split_off(..count).expect("they were counted")
        })
    }

    /// The same walk through features that follow from the cells, and begin at `start`. Given a
    /// row's cells and a column that has changed, `derive` lists that column's features and values.
    pub fn map(
        &self,
        start: Vec<f64>,
        mut derive: impl FnMut(&[f64], usize, &mut Vec<(usize, f64)>),
    ) -> Self {
        let (mut cells, mut features) = (self.start.clone(), start.clone());
        let (mut changes, mut derived) = (Vec::with_capacity(self.changes.len()), Vec::new());
        for &Change { row, column, value } in &self.changes {
            cells[column] = value;
            derive(&cells, column, &mut derived);
            for (column, value) in derived.drain(..) {
                if std::mem::replace(&mut features[column], value) != value {
                    changes.push(Change { row, column, value });
                }
            }
        }
        Self {
            start,
            changes,
            rows: self.rows,
        }
    }
}

impl WalkBatch<'_> {
    pub fn rows(&self) -> usize {
        self.walks.iter().map(|walk| walk.rows).sum()
    }

    /// Walks by columns.
    pub fn starts(&self) -> Array2<f64> {
        let mut starts = Array2::zeros((self.walks.len(), self.walks[0].start.len()));
        for (mut row, walk) in starts.rows_mut().into_iter().zip(self.walks) {
            row.assign(&ArrayView1::from(&walk.start));
        }
        starts
    }

    /// Writes the rows out, a batch at a time, and joins what `predict` gives for each batch's
    /// cells and positions.
    pub(super) fn by_rows(
        &self,
        predict: impl Fn(Array2<f64>, &[usize]) -> Vec<Prediction>,
    ) -> Vec<Prediction> {
        let (total, mut batches) = (self.rows(), Vec::new());
        let (mut cells, mut rows, mut next) = (Vec::new(), Vec::new(), 0);
        for walk in self.walks {
            let mut row = walk.start.clone();
            for changes in walk.steps() {
                (changes.iter()).for_each(|change| row[change.column] = change.value);
                cells.extend_from_slice(&row);
                rows.push(next);
                next += 1;
                if rows.len() == BATCH_ROWS || next == total {
                    let x =
                        Array2::from_shape_vec((rows.len(), row.len()), std::mem::take(&mut cells));
                    batches.push(predict(x.expect("the rows are whole"), &rows));
                    rows.clear();
                }
            }
        }
        let mut all = Vec::from_iter(batches[0].iter().map(|target| target.blank(total)));
        for (at, target) in all.iter_mut().enumerate() {
            let chunks = target.chunks(BATCH_ROWS).zip(&batches);
            chunks.for_each(|(mut chunk, batch)| chunk.assign(&batch[at]));
        }
        all
    }
}
