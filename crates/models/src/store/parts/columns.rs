//! The columns that a model reads, and how it reads their cells.

use std::collections::BTreeMap;

use crate::data;
use crate::store::stored::stored;

stored! {
    pub struct Column for data::Column {
        name: String,
        kind: Kind,
    }
}

stored! {
    pub enum Kind for data::Kind {
        Number,
        Category(labels: Vec<String>),
        Date,
        Text(texts: Vec<String>),
    }
}

stored! {
    #[derive(Default)]
    pub struct Conventions for data::Conventions {
        ordered: BTreeMap<String, Vec<Vec<String>>>,
        edges: BTreeMap<String, Vec<f64>>,
        missing: BTreeMap<String, Vec<String>>,
        #[serde(default)]
        dates: BTreeMap<String, String>,
        #[serde(default)]
        units: BTreeMap<String, (String, char)>,
        #[serde(default)]
        words: BTreeMap<String, String>,
        #[serde(default)]
        bases: BTreeMap<String, Vec<String>>,
        #[serde(default)]
        durations_in_seconds: bool,
        #[serde(default)]
        reads_as_format_3: bool,
        query: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        user: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        item: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        weight: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        counts: Option<String>,
        decimal: Option<char>,
        headerless: Option<Vec<bool>>,
        #[serde(default)]
        indices: Option<[usize; 3]>,
    }
}
