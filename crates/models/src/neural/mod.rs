//! A shared trunk with a head for each objective, and the weighting of their losses.

mod adam;
mod backprop;
mod descent;
mod head;
mod history;
mod network;
mod scale;
mod settings;
#[cfg(test)]
mod tests;
mod total;
mod training;
mod weighting;

pub use descent::Diverged;
pub use head::{Head, Objective};
pub use network::Network;
pub use scale::Scale;
pub use settings::{NetworkSettings, TargetHistory, Weighting};
pub use training::train;
