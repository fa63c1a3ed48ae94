//! From a source to a data set, and from new rows to a frame.

mod assemble;
mod background;
mod bundled;
mod counts;
mod design;
mod for_model;
mod headerless;
mod labelled;
mod load;
mod loaded;
mod matrix;
mod new_rows;
mod predict;
mod proposal;
mod raw_table;
mod row_buffer;
mod row_weights;
mod strays;
mod summary_rows;

pub use background::read_background;
pub use bundled::{BUNDLED, bundled_names};
pub use for_model::{RowsForModel, read_for_model};
pub use labelled::{LabelledRows, read_labelled, read_subgroups};
pub use load::load;
pub use loaded::Loaded;
pub use new_rows::{read_batches, read_new_rows, read_weighted_rows};
pub use predict::{predict_in_batches, predict_table};
pub use proposal::Proposal;
pub use row_buffer::NewRows;
