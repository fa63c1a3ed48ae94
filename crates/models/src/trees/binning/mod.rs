//! From a table's cells to one byte each.

mod binned;
mod bins;
mod bundle;
mod columns;
mod features;
mod runs;

pub use binned::BinnedData;
pub use bins::{Bins, MAX_BINS, MISSING, edge};
pub use bundle::{BUNDLE, Bundle, PerFeature};
pub use columns::BinnedColumns;
pub use features::{Features, Table};
pub use runs::{BinnedRuns, RUN, RunCodes};
