//! From a source to a data set, and from new rows to a frame.

mod assemble;
mod background;
mod bases;
mod batch;
mod bundled;
mod counts;
mod design;
mod headerless;
mod load;
mod loaded;
mod new_rows;
mod predict;

pub use background::read_background;
pub use batch::NewRows;
pub use bundled::{BUNDLED, bundled_names};
pub use load::load;
pub use loaded::Loaded;
pub use new_rows::{read_batches, read_new_rows};
pub use predict::{predict_in_batches, predict_table};
