//! A file a learner, and the model that they all produce.

mod baselines;
mod blocks;
mod grouped;
mod learned_features;
mod linear;
mod majority;
mod model;
mod multitask;
mod named;
mod network;
mod predictor;
mod registry;
mod settings;
#[cfg(test)]
pub mod tests;
mod training;
mod voted;

pub use learned_features::LearnedFeatures;
pub use linear::{Linear, Readout};
pub use model::Model;
pub use named::{NamedModel, NamedTarget};
pub use predictor::{Decision, Predictor, TargetShape};
pub use registry::{check, fit_path};
pub use settings::{Kernel, Learner, Settings};
pub use training::{Fit, FitError, Training};
