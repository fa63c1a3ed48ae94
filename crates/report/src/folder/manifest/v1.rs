//! Version 1 of `manifest.json`, as it is stored. Folders of this version must go on opening, so
//! no field here may change or go, and one that is added must have a default.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const VERSION: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub format_version: u64,
    pub program: String,
    pub program_version: String,
    /// The resolved spec of a run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub datasets: Option<Vec<Dataset>>,
    /// The settings of `compare`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compare: Option<Value>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub packages: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub method_files: BTreeMap<String, BTreeMap<String, String>>,
    /// The CSV files that its release could write. The first release did not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_files: Option<BTreeSet<String>>,
    pub files: BTreeSet<String>,
}

/// What stands for `known_files` in a manifest without it.
pub const FIRST_KNOWN_FILES: [&str; 10] = [
    "bayes.csv",
    "choices.csv",
    "claims.csv",
    "effects.csv",
    "fits.csv",
    "ranks.csv",
    "scores.csv",
    "summary.csv",
    "tests.csv",
    "weights.csv",
];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Dataset {
    pub name: String,
    pub hash: String,
    pub rows: usize,
    pub columns: usize,
    pub splits: usize,
    /// The first release did not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_ratio: Option<f64>,
}

/// Replaces the manifest while files are moved in. The version is nested, so that
/// the first release, which knows nothing of this, finds none and refuses the folder too.
#[derive(Serialize, Deserialize)]
pub struct Interim {
    pub program: String,
    pub unfinished: Unfinished,
}

#[derive(Serialize, Deserialize)]
pub struct Unfinished {
    pub format_version: u64,
    pub of_run: bool,
    /// The earlier files and the new.
    pub files: BTreeSet<String>,
}
