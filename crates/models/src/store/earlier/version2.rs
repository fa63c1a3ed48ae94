//! Version 2 has the pipeline among the other fields, and lists the dates apart from the columns.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Map, Value, from_value, json};

use crate::store::about::About;
use crate::store::pipeline::Pipeline;

#[derive(Deserialize)]
pub struct Version2 {
    model: Pipeline,
    columns: Vec<Column>,
    task: Option<Column>,
    conventions: Option<Conventions>,
    #[serde(flatten)]
    about: Map<String, Value>,
}

#[derive(Deserialize)]
struct Column {
    name: String,
    categories: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Conventions {
    dates: BTreeSet<String>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl Version2 {
    pub fn upgrade(self) -> serde_json::Result<(About, Pipeline)> {
        let (mut about, mut dates) = (Value::Object(self.about), BTreeSet::new());
        if let Some(conventions) = self.conventions {
            (dates, about["conventions"]) = (conventions.dates, conventions.others.into());
        }
        // Python's frames, which it named X, had their durations in days already.
        let in_seconds = about["dataset"] != "X";
        let conventions = &mut about["conventions"];
        if conventions.is_null() {
            *conventions = json!({"ordered": {}, "edges": {}, "missing": {}});
        }
        conventions["durations_in_seconds"] = in_seconds.into();
        let with_kind = |Column { name, categories }| {
            let kind = match categories {
                Some(labels) => json!({"category": labels}),
                None if dates.contains(&name) => json!("date"),
                None => json!("number"),
            };
            json!({"name": name, "kind": kind})
        };
        about["columns"] = self.columns.into_iter().map(with_kind).collect();
        about["task"] = self.task.map(with_kind).into();
        Ok((from_value(about)?, self.model))
    }
}
