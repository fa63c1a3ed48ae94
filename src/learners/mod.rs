//! A file a learner, and the model that they all produce.

mod settings;

pub use settings::{Kernel, Learner, Settings};
