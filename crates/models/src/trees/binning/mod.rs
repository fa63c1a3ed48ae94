//! From a table's cells to one byte each.

mod bins;
mod codes;
mod features;

#[cfg(test)]
pub use bins::Bins;
pub use bins::MISSING;
pub use codes::Codes;
pub use features::{BLOCK, Features, Table};
