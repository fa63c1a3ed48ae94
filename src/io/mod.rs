//! Tables, bundled data and model files.

mod assemble;
mod bins;
mod bundled;
mod column;
mod date;
mod design;
mod doubts;
mod error;
mod feature;
mod features;
mod formula;
mod gaps;
mod identifiers;
mod labels;
mod levels;
mod limits;
mod load;
pub mod manifest;
mod marks;
mod model_file;
mod new_rows;
mod number;
mod order;
pub mod output;
mod roles;
mod score_table;
mod source;
mod strays;
mod survey;
mod table;
mod target;
#[cfg(test)]
mod tests;
mod words;

pub use bundled::{BUNDLED, bundled_names};
pub use error::InputError;
pub use features::{Features, read_features};
pub use formula::{shield, unshield};
pub use load::{Loaded, load};
pub use model_file::{load_model, model_bytes, parse_model, save_model};
pub use new_rows::{model_columns, predict_cells, predict_table};
pub use score_table::{ScoreColumns, ScoreTables, lower_is_better, read_scores};
pub use source::{Level, Origin, Source, Synthetic};
pub use survey::{Proposal, propose};
pub use table::{Format, Frame, Reading, Values};
pub use words::{counted, likeness, quoted, yaml, yaml_list};
