//! A data set, and what was found while it was read.

use rankbench_models::data::{Dataset, Grouping};

use crate::schema::Schema;
use crate::schema::infer::Findings;

#[derive(Debug)]
pub struct Loaded {
    pub data: Dataset,
    pub schema: Schema,
    /// By each column under `by`. No learner sees them.
    pub subgroups: Vec<Grouping>,
    pub findings: Findings,
    /// Each names the file and the place.
    pub warnings: Vec<String>,
}
