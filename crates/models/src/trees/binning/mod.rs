//! From a table's cells to one byte each.

mod bins;
mod bundle;
mod codes;
mod columns;
mod features;

pub use bins::{Bins, MISSING};
pub use bundle::{BLOCK, Block, Bundle};
pub use codes::Codes;
pub use columns::Columns;
pub use features::{Features, Table};
