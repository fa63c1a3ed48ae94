//! The readers. Each gives a [`Header`], with what the file declares, and then polars `DataFrame`
//! batches. None decides what a column means.

mod arff;
mod arrow;
mod batch;
mod builder;
mod chain;
mod declared;
mod delimited;
mod feather;
mod file;
mod frame;
mod further_header;
mod guard;
mod header;
mod header_row;
mod hive;
pub(crate) mod indices;
mod json_lines;
mod libsvm;
mod open;
mod parquet;
mod parquet_notes;
mod partitions;
mod reading;
mod records;
pub(crate) mod sidecars;
mod spss;
mod stata;
mod table;
mod text;
mod workbook;

pub use batch::{Batch, Cells};
pub(crate) use builder::to_column;
pub(crate) use chain::with_test;
pub use declared::Declared;
pub use frame::NamedFrame;
pub use guard::without_pool;
pub use header::Header;
pub use open::open;
pub(crate) use open::open_with_repeats;
pub(crate) use partitions::partitions;
pub use reading::{Format, Reading};
pub use table::Table;
pub(crate) use table::unnamed;
