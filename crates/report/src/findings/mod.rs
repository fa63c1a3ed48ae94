//! What the scores show, as numbers and verdicts. Nothing here is laid out or drawn.

pub mod ablation;
pub mod analysis;
pub mod leaderboard;
pub mod mean_ranks;
pub mod subgroups;
pub mod tradeoff;
pub mod verdicts;
