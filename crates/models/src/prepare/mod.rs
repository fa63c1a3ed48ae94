//! Encoding, imputing, scaling and kernel features.

mod affine;
pub mod encode;
mod inputs;
mod landmarks;
mod nystrom;
mod preprocessor;
mod scaling;
mod summary;
#[cfg(test)]
mod tests;
mod walks;

pub use affine::Affine;
pub use inputs::Inputs;
pub(crate) use nystrom::Nystrom;
pub use nystrom::Rbf;
pub use preprocessor::{Preprocessing, Preprocessor};
pub(crate) use scaling::{Encoding, Scale, Scaling};
pub use summary::varies;
