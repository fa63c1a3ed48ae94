//! The contract that every learner keeps, and a file or folder for each learner.

mod boost;
mod factors;
mod fold;
mod linear;
mod majority;
mod network;
mod paths;
mod stack;
#[cfg(test)]
pub mod tests;

pub(crate) use boost::predictor::{Trees, TreesReadout};
pub(crate) use factors::Field;
pub use factors::Neighbours;
pub(crate) use factors::predictor::{Embedding, FactorModel, FactorReadout};
pub(crate) use fold::{Fold, FoldFit};
pub(crate) use linear::pom::{Coding, Cumulative, Design, Product, Spline};
pub use linear::{GAMMAS, Kernel, LearnedFeatures, Linear, Multitask, Readout};
pub(crate) use majority::{Constant, Constants};
pub(crate) use network::predictor::Networks;
pub(crate) use network::readout::NetworkReadout;
pub use paths::{GammaPath, distinct, paths, relative_to};
pub(crate) use stack::predictor::{StackMember, Stacked};
