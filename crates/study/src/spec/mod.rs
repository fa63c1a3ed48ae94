//! A spec's syntax: its keys, and the mistakes in them.

mod axes;
mod claims;
mod columns;
pub mod keys;
mod limits;
pub mod methods;
pub mod naming;
mod outline;
mod protocol;
pub mod published;
pub mod sources;
mod yaml;

pub use claims::{Band, Claim, Condition, Difference, Every, Figures, Gain, Party, read};
pub use keys::names;
pub use limits::{MAX_EVALUATIONS, MAX_SPEC_BYTES};
pub use methods::Draft;
pub use outline::{Outline, OutlinedDataset, OutlinedMethod, OutlinedMetric};
pub use protocol::Protocol;
pub use published::Published;
pub use sources::{Entry, Home};
pub use yaml::{Fields, Node, Value, parse, suggest};
