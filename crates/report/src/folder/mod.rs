//! Result folders and their manifests.

mod explanation;
pub mod manifest;
mod results;

pub use explanation::write_explanation;
pub use results::ResultFolder;
