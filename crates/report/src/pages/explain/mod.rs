//! A model, explained in tables and plots.

mod coefficients;
mod explanation;
mod features;
mod importance;

pub use explanation::Explanation;
use features::learned_features;
pub use importance::importance;
use rankbench_models::model;
use rankbench_models::model::Model;

/// `None` for a model without linear weights, or whose weights are all zero.
pub fn explain(named: &Model) -> Option<Explanation> {
    let coefficients = model::coefficients(named).map(|all| coefficients::explain(&all));
    let parts = learned_features(named).into_iter().chain(coefficients);
    parts.reduce(Explanation::and)
}
