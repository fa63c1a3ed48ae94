//! Imputing, scaling and kernel features.

mod affine;
mod nystrom;
mod preparation;
mod scaling;
mod summary;
#[cfg(test)]
mod tests;

pub use affine::Affine;
pub use preparation::{Preparation, Rbf, Recipe};
pub use summary::varies;
