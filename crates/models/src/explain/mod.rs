//! What a model relies on, as numbers.

mod by_column;
mod contributions;
mod dependence;
mod game;
mod importance;
mod mixer;
mod sample;
#[cfg(test)]
mod tests;

pub use by_column::by_column;
pub use contributions::{Background, Scorer};
pub use dependence::{Dependence, DependencePoint, dependence};
pub use importance::{Importance, importance};
