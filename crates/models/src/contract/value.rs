//! How the value of a key is shown, joined and made.

use std::fmt;

use serde_json::json;

use super::learner::{Member, Value};

impl Value {
    /// As a spec in JSON would have it.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Flag(flag) => json!(flag),
            Self::Count(count) => json!(count),
            Self::Number(number) => json!(number),
            Self::Word(word) => json!(word),
            Self::Counts(counts) => json!(counts),
            Self::Column(name) => json!(name),
            Self::Columns(names) => json!(names),
            Self::Products(lists) => json!(lists),
            Self::Weights(weights) => weights.iter().cloned().collect(),
            Self::Members(members) => members.iter().map(Member::to_json).collect(),
            Self::ExternalCode(code) => json!(code.words),
            Self::Params(params) => json!(params.map()),
        }
    }

    /// For a key that is given twice: `params` may be partly fixed and partly tuned.
    pub(super) fn joined_with(self, later: Self) -> Self {
        match (self, later) {
            (Self::Params(own), Self::Params(more)) => Self::Params(own.with(more.map().clone())),
            (first, _) => first,
        }
    }
}

/// As a spec would spell it, without spaces.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn joined<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
            items.iter().map(show).collect::<Vec<_>>().join(",")
        }
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Number(number) if *number == 0.0 || (1e-3..1e6).contains(number) => number.fmt(f),
            Self::Number(number) => write!(f, "{number:e}"),
            Self::Word(word) => word.fmt(f),
            Self::Counts(counts) => write!(f, "[{}]", joined(counts, usize::to_string)),
            Self::Column(name) => name.fmt(f),
            Self::Columns(names) => write!(f, "[{}]", names.join(",")),
            Self::Products(lists) => {
                let list = |names: &Vec<String>| format!("[{}]", names.join(","));
                write!(f, "[{}]", joined(lists, list))
            }
            Self::Weights(weights) => {
                let pair =
                    |(name, weight): &(String, f64)| format!("{name}:{}", Self::Number(*weight));
                write!(f, "{{{}}}", joined(weights, pair))
            }
            Self::Members(members) => write!(f, "[{}]", joined(members, |m| m.name.clone())),
            Self::ExternalCode(code) => code.words.join(" ").fmt(f),
            Self::Params(params) => params.fmt(f),
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),+) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value)
            }
        }
    )+};
}
value_from!(bool => Flag, usize => Count, f64 => Number, &'static str => Word, Vec<usize> => Counts);
