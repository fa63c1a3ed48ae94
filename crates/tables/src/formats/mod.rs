//! Every file format as one thing: a header, then rows of cells.

mod arff;
mod cell;
mod chain;
pub(crate) mod date;
mod declared;
mod delimited;
mod file;
mod guard;
mod header;
mod header_row;
mod hive;
mod libsvm;
pub mod number;
mod open;
mod parquet;
mod parquet_cells;
mod parquet_notes;
mod partitions;
mod reading;
mod records;
mod spss;
mod stata;
mod table;
mod text;
mod typed;
mod workbook;

pub use cell::Cell;
pub(crate) use chain::with_test;
pub use declared::Declared;
pub(crate) use delimited::embedded;
pub use header::Header;
pub(crate) use libsvm::query_file;
pub(crate) use number::Hint;
pub use open::open;
pub(crate) use open::open_with_repeats;
pub(crate) use partitions::partitions;
pub use reading::{Format, Reading};
pub use table::Table;
pub(crate) use table::unnamed;
pub use typed::{TypedTable, Values};
pub mod memory {
    pub use super::typed::TypedTable as Frame;
}
