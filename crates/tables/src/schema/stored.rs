//! A schema as a model holds it: the columns of its frame, and its `Conventions`.

use rankbench_models::data::{Column, Conventions, Dataset, Kind};

use super::role::Role;
use super::types::{ColumnKind, ColumnSchema, DecidedBy, Schema};
use crate::parse::token::Notation;

impl Schema {
    /// Of a generator's data, which needs no reading.
    pub(crate) fn of_generated(data: &Dataset) -> Self {
        let targets = data.targets.iter().map(|target| {
            let kind = if target.labels.is_empty() {
                ColumnKind::Number
            } else {
                ColumnKind::Category
            };
            ColumnSchema {
                labels: target.labels.clone(),
                ..ColumnSchema::new(
                    &target.name,
                    Role::Target(target.kind),
                    kind,
                    DecidedBy::Spec,
                )
            }
        });
        let features = (data.frame.columns.iter())
            .map(|one| ColumnSchema::of_model(one, None, &data.conventions));
        let queries = data.queries.iter().map(|queries| ColumnSchema {
            labels: queries.names.clone(),
            ..ColumnSchema::new(
                &queries.column,
                Role::Query,
                ColumnKind::Category,
                DecidedBy::Spec,
            )
        });
        let columns = targets.chain(features).chain(queries).collect();
        let mut schema = Self {
            columns,
            ..Self::default()
        };
        schema.add_user_and_item(&data.conventions);
        schema
    }

    /// Gives each of the two an entry for its role, before that for the feature.
    pub(crate) fn add_user_and_item(&mut self, conventions: &Conventions) {
        for (role, name) in [
            (Role::User, &conventions.user),
            (Role::Item, &conventions.item),
        ] {
            let is_it =
                |one: &ColumnSchema| one.role == Role::Feature && Some(&one.name) == name.as_ref();
            if let Some(at) = self.columns.iter().position(is_it) {
                let feature = self.columns[at].clone();
                self.columns.insert(at, ColumnSchema { role, ..feature });
            }
        }
    }

    /// Those that concern single columns.
    pub(crate) fn conventions(&self) -> Conventions {
        let mut all = Conventions::default();
        for column in self.columns.iter().filter(|one| one.role != Role::Unused) {
            let name = || column.name.clone();
            all.missing
                .extend((!column.missing.is_empty()).then(|| (name(), column.missing.clone())));
            match (&column.kind, column.role) {
                (_, Role::Query) => all.query = Some(name()),
                (_, Role::Weight) => all.weight = Some(name()),
                (_, Role::Counts) => all.counts = Some(name()),
                (_, role) if role.is_design() => {}
                (ColumnKind::Amount { notation, words }, _) => {
                    all.units
                        .insert(name(), (notation.unit.clone(), notation.decimal));
                    all.words.extend(words.clone().map(|words| (words, name())));
                }
                (ColumnKind::Date(Some(format)), _) => {
                    drop(all.dates.insert(name(), format.clone()))
                }
                (ColumnKind::Ordered(levels), _) => {
                    drop(all.ordered.insert(name(), levels.clone()))
                }
                (ColumnKind::Binned(edges), _) => drop(all.edges.insert(name(), edges.clone())),
                (ColumnKind::Empty, _) => drop(all.ordered.insert(name(), Vec::new())),
                _ => {}
            }
        }
        all
    }
}

impl ColumnSchema {
    /// `words` is the column that the words among its numbers went to.
    pub(crate) fn of_model(
        column: &Column,
        words: Option<&Column>,
        conventions: &Conventions,
    ) -> Self {
        let name = &column.name;
        let kind = match &column.kind {
            _ if let Some(edges) = conventions.edges.get(name) => ColumnKind::Binned(edges.clone()),
            _ if let Some(levels) = conventions.ordered.get(name) => match levels.is_empty() {
                true => ColumnKind::Empty,
                false => ColumnKind::Ordered(levels.clone()),
            },
            _ if let Some((unit, decimal)) = conventions.units.get(name).cloned() => {
                ColumnKind::Amount {
                    notation: Notation { unit, decimal },
                    words: words.map(|words| words.name.clone()),
                }
            }
            Kind::Number => ColumnKind::Number,
            Kind::Category(_) => ColumnKind::Category,
            Kind::Date => ColumnKind::Date(conventions.dates.get(name).cloned()),
            Kind::Text(_) => ColumnKind::Text,
        };
        Self {
            labels: words
                .unwrap_or(column)
                .labels()
                .unwrap_or_default()
                .to_vec(),
            missing: conventions.missing.get(name).cloned().unwrap_or_default(),
            ..Self::new(name, Role::Feature, kind, DecidedBy::Spec)
        }
    }

    /// A feature's column in a frame. `texts` are those that its cells point into.
    pub(crate) fn frame_column(&self, texts: Vec<String>) -> Column {
        let kind = match self.kind {
            ColumnKind::Category => Kind::Category(self.labels.clone()),
            ColumnKind::Date(_) => Kind::Date,
            ColumnKind::Text => Kind::Text(texts),
            _ => Kind::Number,
        };
        let name = self.name.clone();
        Column { name, kind }
    }
}
