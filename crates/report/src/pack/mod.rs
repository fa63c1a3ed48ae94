//! A study in one file, and its verification.
//!
//! A study holds its inputs, the records of its fits and its results. `pack` makes the results from
//! the stored records just as `verify` does, so neither knows of any one kind of result or input.

mod archive;
mod compare;
mod inputs;
mod json;
mod manifest;
mod results;
mod verification;
mod verify;
mod write;

pub use manifest::hash;
pub use verification::Verification;
pub use verify::{Refit, verify};
pub use write::{Draft, PackRequest};

const SPEC: &str = "spec.yaml";
const RESULTS: &str = "results/";
/// A line for each fit.
const FITS: &str = "records/fits.jsonl";
const SPLITS: &str = "records/splits.json";
/// In place of both, in a study without its data.
const SCORES: &str = "records/scores.json";

/// By name within the study.
type Files = std::collections::BTreeMap<String, Vec<u8>>;
