//! How each column of a table is read, and who said so.
//!
//! [`infer`] makes a [`Schema`] of the spec, the file's declarations and the training rows.
//! `apply` converts a column by it, for training rows and new rows alike.

mod apply;
mod describe;
pub mod infer;
mod notation;
mod role;
mod source;
mod stored;
mod types;

pub(crate) use apply::{Converted, apply};
pub use role::Role;
pub use source::{Origin, Source, Synthetic};
pub use types::{ColumnKind, ColumnSchema, DecidedBy, Level, Schema};
