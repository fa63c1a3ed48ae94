//! Imputing, scaling and kernel features.

mod affine;
mod inputs;
mod nystrom;
mod preparation;
mod scaling;
mod summary;
#[cfg(test)]
mod tests;

pub use affine::Affine;
pub use inputs::Inputs;
pub use preparation::{Rbf, Recipe};
pub use summary::varies;
