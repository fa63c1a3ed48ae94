//! Estimates of the memory that a plan needs.
//!
//! They are good to a small factor. They are meant to refuse at once what cannot fit, and to
//! keep large fits from running side by side. Sizes are bytes, as `f64` so that they cannot overflow.

use std::sync::Arc;

use rankbench_models::data::Dataset;
use rankbench_tables::fault::InputError;

use super::memory_limit::{GIB, VARIABLE, available};
use super::planned::Plan;
use crate::spec::Node;

const NUMBER: f64 = size_of::<f64>() as f64;
/// A record without its predictions.
const RECORD: f64 = 2048.0;

/// The memory that a plan may take, and how much of it is taken.
pub(super) struct MemoryBudget {
    pub limit: f64,
    pub held: f64,
}

impl MemoryBudget {
    /// Refuses `what`, at `node`, if there is no room for `more` bytes.
    pub fn check(
        &self,
        more: f64,
        node: &Node,
        what: &str,
        remedy: &str,
    ) -> Result<(), InputError> {
        if self.held + more <= self.limit {
            return Ok(());
        }
        let (needed, limit) = (in_words(self.held + more), in_words(self.limit));
        let cause = format!("{what} would need about {needed} of memory; the limit is {limit}");
        let remedy = format!("{remedy}. If the jobs will have more memory, say so with {VARIABLE}");
        Err(node.error(cause).remedy(remedy))
    }
}

pub fn in_words(bytes: f64) -> String {
    match bytes < GIB {
        true => format!("{:.0} MiB", (bytes * 1024.0 / GIB).ceil()),
        false => format!("{:.1} GiB", bytes / GIB),
    }
}

pub fn of_table(rows: usize, columns: usize) -> f64 {
    NUMBER * rows as f64 * columns as f64
}

/// The records of `methods` methods on one data set, which keep their predictions.
pub fn of_results(data: &Dataset, splits: usize, tested_rows: f64, methods: usize) -> f64 {
    let per_row: usize = data.targets.iter().map(|t| 2 + t.labels.len()).sum();
    (NUMBER * tested_rows * per_row as f64 + RECORD * splits as f64) * methods as f64
}

/// What a plan needs.
#[derive(Default)]
pub struct MemoryEstimate {
    /// The data sets and their splits.
    pub data: f64,
    /// The records, held until the report is written.
    pub results: f64,
    /// The largest single job.
    pub job: f64,
}

impl MemoryEstimate {
    pub fn of(plan: &Plan) -> Self {
        let mut needs = Self::default();
        for (index, dataset) in plan.datasets.iter().enumerate() {
            let (data, splits) = (&dataset.data, &dataset.splits);
            if index == 0 || !Arc::ptr_eq(data, &plan.datasets[index - 1].data) {
                needs.data += of_table(data.rows(), data.frame.columns.len());
            }
            needs.data += of_table(data.rows(), splits.len() * dataset.repeats);
            let tested: usize = splits.iter().map(|split| split.test.len()).sum();
            needs.results += dataset.repeats as f64
                * of_results(
                    data,
                    splits.len(),
                    tested as f64,
                    plan.methods.len() * plan.seeds,
                );
            let rows = dataset.most_training_rows();
            let fits = plan.methods.iter().map(|method| method.memory(data, rows));
            needs.job = fits.fold(needs.job, f64::max);
        }
        needs
    }

    /// How many jobs have room to run side by side; at least one.
    pub fn room_for_jobs(&self) -> usize {
        (((available() - self.data - self.results) / self.job) as usize).max(1)
    }
}
