//! What only the user can say, because two readings of a column would give different results.

use crate::fault::{InputError, yaml, yaml_list};

/// One key of a data set in a spec, with the reason for it.
#[derive(Clone, Debug, PartialEq)]
pub struct SpecLine {
    pub key: &'static str,
    /// As YAML: the key's one value, or the items of its list or map.
    pub items: Vec<String>,
    /// Why it holds or, as an answer, when: "if it is a measurement".
    pub reason: String,
}

impl SpecLine {
    pub fn new(key: &'static str, texts: &[impl AsRef<str>], reason: impl Into<String>) -> Self {
        Self {
            key,
            items: texts.iter().map(|text| yaml(text.as_ref())).collect(),
            reason: reason.into(),
        }
    }

    /// Each column with its codes for a missing cell.
    pub fn missing(codes: &[(String, Vec<String>)], reason: impl Into<String>) -> Self {
        let item =
            |(name, codes): &(String, Vec<String>)| format!("{}: {}", yaml(name), yaml_list(codes));
        Self {
            key: "missing",
            items: codes.iter().map(item).collect(),
            reason: reason.into(),
        }
    }

    fn has_reason_of(&self, other: &Self) -> bool {
        self.reason == other.reason
    }

    pub fn is_list(&self) -> bool {
        ["drop", "keep", "categorical", "text", "levels"].contains(&self.key)
    }

    pub fn is_map(&self) -> bool {
        ["missing", "dates"].contains(&self.key)
    }
}

impl std::fmt::Display for SpecLine {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (key, items) = (self.key, self.items.join(", "));
        match (self.is_list(), self.is_map()) {
            (true, _) => write!(out, "{key}: [{items}]"),
            (_, true) => write!(out, "{key}: {{{items}}}"),
            _ => write!(out, "{key}: {items}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Question {
    /// As a run stops with it.
    pub error: InputError,
    /// The likeliest first. Neighbours with the same reason are one answer.
    pub answers: Vec<SpecLine>,
    /// If `init` may write the first answer, since names and cells agree: the column of each line.
    pub is_clear_for: Vec<String>,
}

impl Question {
    /// The answers become the error's remedy.
    pub(crate) fn new(error: InputError, answers: Vec<SpecLine>) -> Self {
        let remedies = answers.chunk_by(SpecLine::has_reason_of).map(|lines| {
            let shown = Vec::from_iter(lines.iter().map(|line| format!("`{line}`")));
            format!("{}, add {}", lines[0].reason, shown.join(" and "))
        });
        Self {
            error: error.remedy(Vec::from_iter(remedies).join("; ")),
            answers,
            is_clear_for: Vec::new(),
        }
    }

    /// The lines of the first answer.
    pub fn likeliest(&self) -> &[SpecLine] {
        self.answers
            .chunk_by(SpecLine::has_reason_of)
            .next()
            .unwrap_or_default()
    }
}

/// What inference has to tell the user besides the schema.
#[derive(Default)]
pub struct Remarks {
    pub warnings: Vec<InputError>,
    pub questions: Vec<Question>,
}
