//! Result folders, their manifests and the layout of their CSV files.

pub(crate) mod csv_file;
mod explanation;
pub mod manifest;
mod results;

pub use explanation::{write_evaluation, write_explanation};
pub use results::ResultFolder;
pub(crate) use results::manifest_of;
