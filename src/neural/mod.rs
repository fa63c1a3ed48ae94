//! A shared trunk with a head for each objective, and the weighting of their losses.

mod settings;

pub use settings::{NetworkSettings, TargetHistory, Weighting};
