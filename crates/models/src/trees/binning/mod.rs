//! From a table's cells to one byte each.

mod bins;
mod codes;
mod features;

pub use bins::{Bins, MISSING};
pub use codes::Codes;
pub use features::{BLOCK, Features, Table};
