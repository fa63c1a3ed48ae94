//! The values that name an external method and its arguments.

use std::fmt;
use std::path::PathBuf;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json};

/// An estimator's name, or a program and its arguments.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ExternalCode {
    pub words: Vec<String>,
    /// The base of its relative paths. It is not in the cache key, so that a study can be moved.
    #[serde(skip)]
    pub folder: PathBuf,
}

/// Sorted by name, so that the order in which a spec lists them changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Params(Map<String, Json>);

impl Params {
    pub fn with(mut self, others: impl IntoIterator<Item = (String, Json)>) -> Self {
        self.0.extend(others);
        self.0.sort_keys();
        self
    }

    pub fn map(&self) -> &Map<String, Json> {
        &self.0
    }
}

impl fmt::Display for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.0.iter().map(|(name, value)| format!("{name}:{value}"));
        write!(f, "{{{}}}", pairs.collect::<Vec<_>>().join(","))
    }
}

/// As text, since postcard would write 1 and `true` as the same byte.
impl Serialize for Params {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Json::Object(self.0.clone()))
    }
}
