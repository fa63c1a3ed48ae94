//! The schema of a table.

use super::role::Role;
use crate::parse::token::Notation;

/// The labels that make one rank: several when ranks are merged.
pub type Level = Vec<String>;

/// In the order of the table. A column with two roles has an entry for each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Schema {
    pub columns: Vec<ColumnSchema>,
    /// If some rows are equal in every feature.
    pub repeated_rows: Option<(rankbench_models::data::RepeatedRows, DecidedBy)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnSchema {
    pub name: String,
    pub role: Role,
    pub kind: ColumnKind,
    /// The names of its categories or ranks, or of the words among its amounts.
    pub labels: Vec<String>,
    /// The codes for a missing cell, besides the usual marks.
    pub missing: Vec<String>,
    /// Who decided its kind or, if it is neither a feature nor a target, its role.
    pub source: DecidedBy,
    /// Why it has its role, unless the spec gave it.
    pub reason: Option<String>,
}

/// How a column's cells become numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum ColumnKind {
    Number,
    /// Numbers that are written with a unit, or among words and bounds such as `5+`.
    Amount {
        notation: Notation,
        /// The name of the further feature that has each word and bound as a category.
        words: Option<String>,
    },
    /// With the `strftime` format, unless every cell is clear by itself.
    Date(Option<String>),
    Category,
    /// Labels that stand for their position.
    Ordered(Vec<Level>),
    /// Numbers that are cut into ranks, by the highest value of each but the last.
    Binned(Vec<f64>),
    /// Read as words.
    Text,
    /// No training row had a value.
    Empty,
    Unread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DecidedBy {
    Spec,
    File,
    Inference,
}

impl ColumnSchema {
    pub(crate) fn new(name: &str, role: Role, kind: ColumnKind, source: DecidedBy) -> Self {
        Self {
            name: name.to_owned(),
            role,
            kind,
            labels: Vec::new(),
            missing: Vec::new(),
            source,
            reason: None,
        }
    }
}

impl Schema {
    /// What splits do with equal rows, in a line, and who decided it.
    pub fn copies(&self) -> Option<(String, DecidedBy)> {
        let (repeated, decided_by) = self.repeated_rows?;
        let parts = [
            (repeated.together, "kept with it in every split"),
            (repeated.apart, "taken as separate cases"),
        ];
        let parts = parts.into_iter().filter(|part| part.0 > 0);
        let parts = Vec::from_iter(parts.map(|(rows, how)| format!("{rows} {how}")));
        let has = |role| self.with_role(role).next().is_some();
        let rows = match has(Role::User) && has(Role::Item) {
            true => "rows with the user and item of an earlier one",
            false => "rows that equal an earlier one",
        };
        let text = format!("{rows}: {}", parts.join(", "));
        Some((text, decided_by))
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &ColumnSchema> {
        self.columns
            .iter()
            .filter(move |column| column.role == role)
    }
}
