//! From a source to a data set, and from new rows to a frame.

mod assemble;
mod bundled;
mod design;
mod features;
mod load;
mod new_rows;

pub use bundled::{BUNDLED, bundled_names};
pub use features::{Features, read_features};
#[cfg(test)]
pub use load::Loaded;
pub use load::load;
pub use new_rows::predict_table;
