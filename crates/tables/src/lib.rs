//! From files, as people save them, to typed frames and data sets.

pub mod dataset;
pub mod fault;
pub mod formats;
pub mod model_file;
pub mod parse;
pub mod survey;
#[cfg(test)]
mod tests;
pub mod write;
