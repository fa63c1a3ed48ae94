//! The contract that every learner keeps, and a file or folder for each learner.

// The contract, and what is built on it alone.
mod blocks;
mod code;
mod contract;
mod error;
mod inputs;
mod keys;
mod model;
mod named;
mod paths;
mod predictor;
mod registry;
mod settings;
mod training;
mod value;

// What several learners share.
mod by_task;
mod learned_features;
mod linear;
mod penalised;
pub mod suits;
mod voted;

// The learners.
mod baselines;
mod boost;
mod majority;
mod multitask;
mod network;
mod stack;

#[cfg(test)]
pub mod tests;

pub use baselines::inference::{Coefficient, coefficients, standard_errors};
pub use code::{Code, Params};
pub use contract::{Complexity, Context, Learner, Size};
pub use error::{FitError, Unsuited};
pub use inputs::Inputs;
pub use keys::{Domain, Key, Range, SIZES};
pub use learned_features::LearnedFeatures;
pub use linear::{Linear, Readout};
pub use model::Model;
pub use multitask::Multitask;
pub use named::{NamedModel, NamedTarget};
pub use paths::{Path, distinct, fit_path, paths};
pub use penalised::{GAMMAS, Kernel};
pub use predictor::{Block, Decision, Fitted, Predictor, Shape, TargetShape};
pub(crate) use registry::register;
pub use registry::{DEFAULT, RIVAL, Registration, all, find};
pub use settings::{Member, Setting, Settings};
pub use training::{Fit, MemberWeight, Notes, RankedRows, Training};
pub use value::Value;
