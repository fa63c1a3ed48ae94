//! `study.json`: what made a study, and the hash of each of its files.
//!
//! Studies of this format must go on verifying, so no field may change or go, and one that is added
//! must have a default. The same holds for the records.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::{ARCH, OS};
use std::path::Path;

use rankbench_study::runner;
use rankbench_tables::fault::InputError;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::archive::is_safe;

pub const FILE: &str = "study.json";
pub const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct StudyManifest {
    pub format_version: u64,
    pub made_by: Build,
    pub name: String,
    pub seed: u64,
    /// The method that each other is tested against.
    pub reference: Option<String>,
    pub has_data: bool,
    /// The hash of each data file that was left out.
    pub withheld: BTreeMap<String, String>,
    pub executable: BTreeSet<String>,
    /// The hash of every other file.
    pub files: BTreeMap<String, String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Build {
    pub version: String,
    /// Fingerprints of the source of the learners, and of the rest.
    pub build: String,
    pub platform: String,
    pub processor: String,
}

impl Build {
    pub fn current() -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            build: format!("{}-{}", rankbench_models::REVISION, env!("REPORT_REVISION")),
            platform: format!("{ARCH}-{OS}"),
            processor: runner::processor(),
        }
    }

    pub fn is_same_program(&self, other: &Self) -> bool {
        (&self.version, &self.build, &self.platform)
            == (&other.version, &other.build, &other.platform)
    }
}

pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

impl StudyManifest {
    pub fn parse(study: &Path, bytes: Option<&Vec<u8>>) -> Result<Self, InputError> {
        let bytes = bytes.ok_or_else(|| {
            InputError::new(
                study,
                format!("this is no packed study: it has no {FILE} at its top"),
            )
            .remedy("name a file that `rankbench pack` wrote, or the folder that it unpacks to")
        })?;
        let damaged = |cause: &dyn std::fmt::Display| {
            InputError::new(
                study.join(FILE),
                format!("the manifest is damaged: {cause}"),
            )
            .remedy("ask for the study again")
        };
        let json: Value = serde_json::from_slice(bytes).map_err(|error| damaged(&error))?;
        if let Some(newer) = json["format_version"].as_u64().filter(|&v| v > VERSION) {
            let cause = format!(
                "this study has the newer format {newer}; this rankbench reads up to {VERSION}"
            );
            return Err(InputError::new(study, cause).remedy("upgrade rankbench"));
        }
        let manifest: Self = serde_json::from_value(json).map_err(|error| damaged(&error))?;
        let is_plain = |name: &String| !name.contains('/') && is_safe(&format!("{name}.yaml"));
        let outside = manifest.names().find(|name| !is_safe(name));
        match outside.or(Some(&manifest.name).filter(|name| !is_plain(name))) {
            Some(name) => Err(damaged(&format!("{name:?} is a path outside the study"))),
            None => Ok(manifest),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.files.keys().chain(self.withheld.keys())
    }
}
