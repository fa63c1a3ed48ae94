//! Encoded features, a shared trunk with a head for each objective, and the weighting of their
//! losses.

mod activations;
mod adam;
mod backprop;
mod embedding;
mod encoding;
mod head;
mod history;
mod layout;
mod network;
mod optimizer;
mod perceptron;
mod scale;
mod settings;
mod targets;
#[cfg(test)]
mod tests;
mod total;
mod training;
mod weighting;

pub use encoding::{FeatureBins, PiecewiseLinear};
pub use head::{Head, Objective};
pub use layout::EMBEDDED;
pub use network::Network;
pub use optimizer::Diverged;
pub use perceptron::Perceptron;
pub use scale::TargetScale;
pub use settings::{NetworkSettings, TargetHistory, Weighting};
pub use training::{TrainingData, train};
