//! How a learner declares its keys: each one's name, its range, and the field that it sets.

use std::ops::RangeInclusive;

use super::domain::{AUTO, Domain, Range};
use super::external::Params;
use super::learner::{Key, Member, Value};
use super::monotone::Monotone;
use crate::neural::Weighting;

/// A key whose field has the type that one variant of `Value` holds.
macro_rules! plain {
    ($name:expr, $field:expr, $variant:ident, $domain:expr) => {
        Self::new(
            $name,
            $domain,
            Value::$variant($field.to_owned()),
            |value| {
                if let Value::$variant(value) = value {
                    value.clone_into($field);
                }
            },
        )
    };
}

impl<'a> Key<'a> {
    pub fn new(
        name: &'static str,
        domain: Domain,
        value: Value,
        set: impl FnOnce(&Value) + 'a,
    ) -> Self {
        Self {
            name,
            domain,
            value,
            grid: &[],
            unmet_condition: None,
            show: Value::to_string,
            set: Box::new(set),
        }
    }

    pub fn flag(name: &'static str, field: &'a mut bool) -> Self {
        plain!(name, field, Flag, Domain::Flag)
    }

    pub fn count(name: &'static str, field: &'a mut usize, range: RangeInclusive<usize>) -> Self {
        plain!(name, field, Count, Domain::Count(range))
    }

    pub fn count_or_auto(
        name: &'static str,
        field: &'a mut Option<usize>,
        range: RangeInclusive<usize>,
    ) -> Self {
        let value = field.map_or(Value::Word(AUTO), Value::Count);
        Self::new(name, Domain::CountOrAuto(range), value, |value| {
            *field = match *value {
                Value::Count(count) => Some(count),
                _ => None,
            }
        })
    }

    pub fn number(name: &'static str, field: &'a mut f64, range: Range) -> Self {
        plain!(name, field, Number, Domain::Number(range))
    }

    pub fn layers(name: &'static str, field: &'a mut Vec<usize>) -> Self {
        plain!(name, field, Counts, Domain::Layers)
    }

    /// An empty name is no column.
    pub fn column(name: &'static str, field: &'a mut String) -> Self {
        let is_named = !field.is_empty();
        plain!(name, field, Column, Domain::Column).only_with("a column's name", is_named)
    }

    pub fn count_by_column(
        name: &'static str,
        field: &'a mut Vec<(String, usize)>,
        range: RangeInclusive<usize>,
    ) -> Self {
        let pairs = (field.iter()).map(|(column, count)| (column.clone(), (*count).into()));
        let value = Value::Params(Params::default().with(pairs));
        let key = Self::new(name, Domain::CountByColumn(range), value, |value| {
            if let Value::Params(counts) = value {
                let pairs = counts.map().iter();
                let pairs =
                    pairs.filter_map(|(column, n)| Some((column.clone(), n.as_u64()? as usize)));
                *field = pairs.collect();
            }
        });
        key.shown_as(|value| value.to_string().replace('"', ""))
    }

    pub fn columns(name: &'static str, field: &'a mut Vec<String>) -> Self {
        plain!(name, field, Columns, Domain::Columns)
    }

    pub fn products(name: &'static str, field: &'a mut Vec<Vec<String>>) -> Self {
        plain!(name, field, Products, Domain::Products)
    }

    pub fn members(name: &'static str, field: &'a mut Vec<Member>) -> Self {
        plain!(name, field, Members, Domain::Members)
    }

    pub fn params(field: &'a mut Params) -> Self {
        plain!("params", field, Params, Domain::Params)
    }

    /// `words` must name every value that the field can have.
    pub fn word<T: Clone + PartialEq>(
        name: &'static str,
        field: &'a mut T,
        words: &'static [(&'static str, T)],
    ) -> Self {
        let domain = Domain::Word(words.iter().map(|row| row.0).collect());
        Self::new(name, domain, word_for(words, field), |value| {
            set_word(field, words, value)
        })
    }

    pub fn monotone(field: &'a mut Monotone) -> Self {
        let domain = Domain::ByColumn(vec![Monotone::UP, Monotone::DOWN]);
        let key = Self::new(
            "monotone",
            domain,
            Value::Params(field.0.clone()),
            |value| {
                if let Value::Params(words) = value {
                    field.0 = words.clone();
                }
            },
        );
        key.shown_as(|value| value.to_string().replace('"', ""))
    }

    /// How the losses of several targets are weighted.
    pub fn weighting(field: &'a mut Weighting) -> Self {
        static WORDS: [(&str, Weighting); 3] = [
            ("uncertainty", Weighting::Uncertainty),
            ("equal", Weighting::Equal),
            ("separate", Weighting::Separate),
        ];
        let value = match &*field {
            Weighting::Fixed(weights) => Value::Weights(weights.clone()),
            named => word_for(&WORDS, named),
        };
        let domain = Domain::Weighting(WORDS.iter().map(|row| row.0).collect());
        Self::new("weighting", domain, value, |value| match value {
            Value::Weights(weights) => *field = Weighting::Fixed(weights.clone()),
            word => set_word(field, &WORDS, word),
        })
    }

    /// The key has no effect unless `holds`, which `condition` puts in words: "`kernel: rbf`".
    pub fn only_with(mut self, condition: &'static str, holds: bool) -> Self {
        self.unmet_condition = self.unmet_condition.or((!holds).then_some(condition));
        self
    }

    pub fn tuned_over(self, grid: &'static [f64]) -> Self {
        Self { grid, ..self }
    }

    pub fn shown_as(self, show: fn(&Value) -> String) -> Self {
        Self { show, ..self }
    }
}

fn word_for<T: PartialEq>(words: &[(&'static str, T)], value: &T) -> Value {
    let row = words.iter().find(|row| row.1 == *value);
    Value::Word(row.expect("every value has a word").0)
}

fn set_word<T: Clone>(field: &mut T, words: &[(&'static str, T)], value: &Value) {
    if let Some(row) = words.iter().find(|row| Value::Word(row.0) == *value) {
        *field = row.1.clone();
    }
}
