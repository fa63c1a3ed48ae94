//! The learners whose scores are linear in the features.

mod baselines;
mod by_task;
mod learned_features;
mod multitask;
mod newton;
mod penalised;
pub mod pom;
mod predictor;
mod solve;
pub mod voted;

pub use learned_features::LearnedFeatures;
pub use multitask::Multitask;
pub use penalised::{GAMMAS, Kernel};
pub use predictor::{Linear, Readout};
