//! Where earlier versions differ from this one. `tests/fixtures/models` has files of each.

mod version1;
mod version2;

pub use version1::Version1;
pub use version2::Version2;
