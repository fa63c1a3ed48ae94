//! How far new rows have moved from a model's training rows.

mod bins;
mod clustering;
mod counts;
mod profile;

pub use bins::ColumnBins;
pub use clustering::Clustering;
pub use counts::{ColumnDrift, DriftCounts, FEWEST_ROWS};
pub use profile::ColumnProfile;
pub(crate) use profile::ProfiledRows;
