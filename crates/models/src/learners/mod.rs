//! The contract that every learner keeps, and a file or folder for each learner.

mod boost;
mod linear;
mod majority;
mod network;
mod paths;
mod stack;
#[cfg(test)]
pub mod tests;

pub use linear::{GAMMAS, Kernel, LearnedFeatures, Linear, Multitask, POM, Readout};
pub use paths::{Path, distinct, fit_path, paths};
