//! Tables, bundled data and model files.

mod assemble;
mod bins;
mod bundled;
mod column;
mod doubts;
mod error;
mod features;
mod formula;
mod labels;
mod limits;
mod load;
pub mod manifest;
mod model_file;
mod number;
pub mod output;
mod roles;
mod score_table;
mod source;
mod survey;
mod table;
mod target;
#[cfg(test)]
mod tests;
mod words;

pub use bundled::{BUNDLED, bundled_names};
pub use error::InputError;
pub use features::read_features;
pub use formula::{shield, unshield};
pub use load::{Loaded, load};
pub use model_file::{load_model, save_model};
pub use score_table::{Score, read_scores};
pub use source::{Level, Origin, Source, Synthetic};
pub use survey::{Proposal, propose};
pub use table::Reading;
pub use words::{counted, yaml, yaml_list};
