//! A spec's syntax: its keys, and the mistakes in them.

mod axes;
mod claims;
mod columns;
pub mod costs;
mod download;
mod file;
mod keys;
mod limits;
mod method;
pub mod methods;
pub mod naming;
mod outline;
mod protocol;
mod published;
mod range;
pub mod relevance;
mod reporting;
mod search;
pub mod sources;
mod tables;
mod yaml;

pub use claims::{Claim, ClaimBound, Condition, Difference, Every, Gain, ScoreSource, Side};
pub use download::{CACHE_FOLDER, Download};
pub use file::{read_text, top_level};
pub use limits::MAX_EVALUATIONS;
pub use method::Method;
pub use naming::UnnamedMethod;
pub use outline::{OutlinedDataset, OutlinedMethod, OutlinedMetric, PlanOutline};
pub use protocol::{Protocol, Scheme, metric};
pub use published::Published;
pub use reporting::Reporting;
pub use search::Budget;
pub use sources::{Entry, Home};
pub use tables::{TableOptions, TableWidth};
pub use yaml::{Fields, Node, Value, parse, suggest};
