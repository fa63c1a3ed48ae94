//! Errors that a user can mend, the words for them, and limits.

mod error;
pub mod limits;
mod words;

pub use error::InputError;
pub use words::{counted, fold, likeness, listed, nearest, quoted, yaml, yaml_list};
