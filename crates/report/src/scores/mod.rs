//! Scores by data set, method and split, from a run or from another tool's tables.

pub mod blends;
mod bootstrap;
mod measure;
mod of_run;
mod pooled;
mod run;
pub mod table;
mod test_set;

pub use measure::{DatasetInfo, DatasetMethod, Measure, Scores, slug};
pub use of_run::{of_fits, of_run};
pub use pooled::{prediction as pooled_prediction, small_test_sets};
pub use run::Run;
pub use test_set::{PooledTestSet, numbered};
