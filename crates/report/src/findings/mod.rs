//! What the scores show, as numbers and verdicts. Nothing here is laid out or drawn.

pub mod ablation;
pub mod analysis;
pub mod field;
pub mod standing;
pub mod subgroups;
pub mod tradeoff;
pub mod verdicts;
