//! A schema in words, for `check`, the report and `schema.csv`.

use rankbench_models::data::{FEW_LABELS, TargetKind};

use super::role::Role;
use super::types::{ColumnKind, ColumnSchema, DecidedBy};
use crate::fault::{counted, fold, listed, quoted};

const SHOWN_LABELS: usize = 8;

impl DecidedBy {
    pub fn name(self) -> &'static str {
        match self {
            Self::Spec => "spec",
            Self::File => "file",
            Self::Inference => "inferred",
        }
    }
}

impl ColumnSchema {
    pub fn kind_name(&self) -> &'static str {
        match (&self.kind, self.role) {
            (_, Role::Target(TargetKind::Ordinal)) => "ordinal",
            (_, Role::Target(TargetKind::Class)) => "class",
            (_, Role::Target(TargetKind::Real)) => "real",
            (ColumnKind::Number | ColumnKind::Amount { .. }, _) => "numeric",
            (ColumnKind::Date(_), _) => "date",
            (ColumnKind::Category, _) => "categorical",
            (ColumnKind::Ordered(_) | ColumnKind::Binned(_), _) => "ordered",
            (ColumnKind::Text, _) => "text",
            (ColumnKind::Empty, _) => "empty",
            (ColumnKind::Unread, _) => "",
        }
    }

    /// What else there is to know of how it is read. It names no value of an identifier.
    pub fn note(&self) -> String {
        let mut parts = Vec::from_iter(self.reason.clone());
        match &self.kind {
            ColumnKind::Unread if self.source == DecidedBy::Inference => {
                parts.push("`keep` makes it a feature".into())
            }
            ColumnKind::Amount { notation, words } => {
                parts.extend((!notation.unit.is_empty()).then(|| format!("in {}", notation.unit)));
                parts.extend(words.as_ref().map(|words| {
                    let (labels, words) = (listed(&self.labels[1..]), quoted(words));
                    format!("a bound counts as its number, and {labels} are also kept in {words}")
                }));
            }
            ColumnKind::Date(Some(format)) => parts.push(format!("dates of the form {format}")),
            ColumnKind::Ordered(_) | ColumnKind::Binned(_) => {
                let is_target = matches!(self.role, Role::Target(_));
                parts.push(abridged(&self.labels, if is_target { " < " } else { ", " }));
            }
            ColumnKind::Category
                if self.labels.len() > FEW_LABELS
                    || matches!(
                        self.role,
                        Role::Group | Role::Query | Role::User | Role::Item
                    ) =>
            {
                parts.push(counted(self.labels.len(), "value"));
            }
            ColumnKind::Category => {
                parts.push(abridged(&self.labels, ", "));
                let mut pairs = self.labels.windows(2);
                parts.extend(
                    pairs
                        .find(|pair| fold(&pair[0]) == fold(&pair[1]))
                        .map(|pair| {
                            format!(
                                "{} and {} are kept apart",
                                quoted(&pair[0]),
                                quoted(&pair[1])
                            )
                        }),
                );
            }
            _ => {}
        }
        parts.extend(
            (!self.missing.is_empty()).then(|| format!("missing: {}", listed(&self.missing))),
        );
        parts.join("; ")
    }
}

fn abridged(labels: &[String], separator: &str) -> String {
    match labels.split_at_checked(SHOWN_LABELS) {
        Some((first, rest @ [_, ..])) => {
            format!("{} and {} more", first.join(separator), rest.len())
        }
        _ => labels.join(separator),
    }
}
