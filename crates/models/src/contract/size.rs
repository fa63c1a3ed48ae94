//! What a learner estimates its time and memory from.

use crate::data::Dataset;

/// The size of a fit, in `f64` so that no product can overflow.
#[derive(Clone, Copy)]
pub struct Size<'a> {
    pub data: &'a Dataset,
    /// Training rows.
    pub rows: f64,
    /// How many fits of one regularisation path are in memory at once.
    pub path: f64,
}

impl<'a> Size<'a> {
    /// The bytes of one number.
    pub const NUMBER: f64 = size_of::<f64>() as f64;

    /// Roughly how many of the operations that learners count one thread does in a second.
    pub const OPERATIONS_A_SECOND: f64 = 1e10;

    /// The size of one fit of a method with this many `candidates`.
    pub fn new(data: &'a Dataset, rows: usize, candidates: usize) -> Self {
        /// Larger grids are mostly other keys, whose paths are fitted one after another.
        const LONGEST_PATH: usize = 20;
        Self {
            data,
            rows: rows as f64,
            path: candidates.min(LONGEST_PATH) as f64,
        }
    }

    /// The number of columns after encoding, counting a categorical column as one.
    pub fn columns(&self) -> f64 {
        self.data.frame.encoded_width() as f64
    }

    /// The number of features after preprocessing, before any kernel.
    pub fn features(&self) -> f64 {
        self.data.prepared_width() as f64
    }

    /// The labels of all targets, counting one for a real target.
    pub fn outputs(&self) -> f64 {
        let targets = self.data.targets.iter();
        targets
            .map(|target| target.labels.len().max(1) as f64)
            .sum()
    }
}
