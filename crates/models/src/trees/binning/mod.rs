//! From a table's cells to one byte each.

mod bins;
mod codes;
mod columns;
mod features;

pub use bins::{Bins, MISSING};
pub use codes::{BLOCK, Block, Codes};
pub use columns::Columns;
pub use features::{Features, Table};
