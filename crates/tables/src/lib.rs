//! From files, as people save them, to the data sets that models are fitted on.
//!
//! A reader in [`formats`] gives polars `DataFrame` batches. [`column`] gathers each column's
//! cells, [`schema`] infers what they mean and converts them, and [`dataset`] puts the columns
//! together, for training rows and new rows alike.

pub mod column;
pub mod dataset;
pub mod fault;
pub mod formats;
pub mod model_file;
pub mod parse;
pub mod schema;
#[cfg(test)]
mod tests;
pub mod write;

pub use polars;
