//! Tables, bundled data and model files.

mod atomic;
mod error;
mod source;

pub use atomic::write_atomically;
pub use error::InputError;
pub use source::{Level, Origin, Source, Synthetic};
