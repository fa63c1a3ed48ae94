//! Coded features, a shared trunk with a head for each objective, and the weighting of their losses.

mod adam;
mod backprop;
mod code;
mod descent;
mod embedding;
mod head;
mod history;
mod layout;
mod network;
mod perceptron;
mod scale;
mod settings;
mod sheet;
#[cfg(test)]
mod tests;
mod total;
mod training;
mod truth;
mod weighting;

pub use code::{Code, Coded};
pub use descent::Diverged;
pub use head::{Head, Objective};
pub use layout::EMBEDDED;
pub use network::Network;
pub use perceptron::Perceptron;
pub use scale::Scale;
pub use settings::{NetworkSettings, TargetHistory, Weighting};
pub use training::{Lesson, train};
