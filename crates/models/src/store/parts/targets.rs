//! What a model predicts.

use serde_json::Value;

use crate::store::stored::stored;
use crate::{data, model};

stored! {
    pub struct NamedTarget for model::NamedTarget {
        name: String,
        labels: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        typed: Option<TypedLabels>,
    }
}

stored! {
    pub struct TypedLabels for model::TypedLabels {
        values: Vec<Value>,
        classes: Vec<usize>,
    }
}

stored! {
    pub struct TargetShape for data::TargetShape {
        kind: TargetKind,
        labels: usize,
    }
}

stored! {
    pub enum TargetKind for data::TargetKind {
        Ordinal,
        Class,
        Real,
    }
}
