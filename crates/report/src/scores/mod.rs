//! Scores by data set, method and split, from a run or from another tool's tables.

pub mod blends;
mod bootstrap;
mod measure;
mod of_run;
mod pooled;
mod run;
pub mod table;

pub use measure::{Measure, Place, Scores, Subject, slug};
pub use of_run::{of_fits, of_run};
pub use pooled::small_test_sets;
pub use run::{Run, usable};
