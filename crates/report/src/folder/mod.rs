//! Result folders, their manifests and the layout of their CSV files.

mod explanation;
pub mod manifest;
mod results;
pub(crate) mod sheet;

pub use explanation::write_explanation;
pub use results::ResultFolder;
