//! A data set, and what was found while it was read.

use rankbench_models::data::{Dataset, Grouping};

use crate::fault::InputError;
use crate::schema::Schema;

#[derive(Debug)]
pub struct Loaded {
    pub data: Dataset,
    pub schema: Schema,
    /// By each column under `by`. No learner sees them.
    pub subgroups: Vec<Grouping>,
    /// A warning that holds only if the splits are drawn at random.
    pub recurring: Option<InputError>,
    /// Each names the file and the place.
    pub warnings: Vec<String>,
}
