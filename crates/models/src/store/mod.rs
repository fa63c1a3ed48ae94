//! A model to bytes and back.
//!
//! Working types know nothing of files. Each has a stored type here, which says how a file holds
//! it. To store a new part, declare its type with `stored!` in a file of `parts/`. A new predictor
//! gets a file in `predictors/` and a line in `pipeline.rs`.
//!
//! Earlier versions are read through these same types wherever their layout agrees. So add, and
//! never rename: a new field takes `#[serde(default)]`, and a new layout is a new variant.

mod about;
mod checksum;
mod earlier;
mod error;
mod file;
mod packed;
mod parts;
mod pipeline;
mod predictors;
mod stored;
#[cfg(test)]
pub mod tests;

pub use error::{Unreadable, Unstorable};
pub use file::{VERSION, from_bytes, to_bytes};
