//! Two columns of identifiers that cross, as users do with the items that they rate.

use std::cmp::Reverse;

use rankbench_models::data::{Dataset, Kind};

use super::groups::Candidates;
use super::identifiers::{Cardinality, IdentifierEvidence};
use super::names::{NameHint, names_a_person, names_a_query, names_a_rater, names_an_item};
use super::question::{Question, SpecLine};
use crate::fault::{InputError, quoted, yaml};
use crate::formats::Header;

/// Each value meets at least this many of the other column's, on average. With 1 they are nested.
const LEAST_PARTNERS: f64 = 1.2;
/// Trying a column takes a pass over the rows.
const MOST_TRIED: usize = 4;

/// A feature whose values may be users or items.
#[derive(Clone, Copy)]
pub struct IdColumn<'a> {
    name: &'a str,
    /// Its position in the frame, and in the header.
    at: usize,
    index: usize,
    cardinality: Cardinality,
}

impl<'a> IdColumn<'a> {
    /// It needs a value in every row, and a name or labels that say that these are identifiers.
    pub fn new(
        header: &'a Header,
        data: &Dataset,
        (at, index): (usize, usize),
        evidence: &IdentifierEvidence,
    ) -> Option<Self> {
        let (name, cells) = (&header.names[index], data.frame.cells.column(at));
        let is_named = names_a_rater(name) || names_an_item(name);
        let may_identify = (is_named || evidence.hint.names_units() || evidence.is_numbered)
            && data.frame.columns[at].kind != Kind::Date
            && cells.iter().all(|cell| cell.fract() == 0.0);
        let cardinality = may_identify.then(|| Cardinality::of(&cells.to_vec()))?;
        let hint = if is_named {
            NameHint::Identifier
        } else {
            evidence.hint
        };
        cardinality.repeats(hint).then_some(Self {
            name,
            at,
            index,
            cardinality,
        })
    }

    /// The feature `at`, which the spec names under `user` or `item`.
    pub fn declared(header: &'a Header, data: &Dataset, (at, index): (usize, usize)) -> Self {
        let values = data.frame.columns[at].labels().map_or(0, <[_]>::len);
        Self {
            name: &header.names[index],
            at,
            index,
            cardinality: Cardinality {
                cells: data.rows(),
                values,
            },
        }
    }

    fn crosses(&self, other: &Self, data: &Dataset) -> bool {
        let values = self.cardinality.values.max(other.cardinality.values);
        let fewest_pairs = LEAST_PARTNERS * values as f64;
        (data.frame).crosses([self.at, other.at], 0..data.rows(), fewest_pairs)
    }
}

pub struct Crossing<'a> {
    user: IdColumn<'a>,
    item: IdColumn<'a>,
}

impl<'a> Crossing<'a> {
    /// Among the `open` columns, for the `user` or the `item` that the spec lacks, or both.
    pub fn find(
        data: &Dataset,
        [user, item]: [Option<IdColumn<'a>>; 2],
        mut open: Vec<IdColumn<'a>>,
    ) -> Option<Self> {
        // A query and its documents cross too.
        let has_query = data.queries.is_some() || open.iter().any(|one| names_a_query(one.name));
        if has_query || (user.is_some() && item.is_some()) {
            return None;
        }
        let user = user.or_else(|| {
            let rank = |one: &&IdColumn| {
                (
                    !names_a_rater(one.name),
                    !names_a_person(one.name),
                    names_an_item(one.name),
                )
            };
            open.iter().min_by_key(rank).copied()
        })?;
        // Weeks, sessions and a patient's visits are numbered too.
        let may_be_rated = |name| match NameHint::of(name) {
            NameHint::Identifier => true,
            hint => names_an_item(name) || (hint == NameHint::Other && names_a_rater(user.name)),
        };
        open.retain(|one| one.at != user.at && may_be_rated(one.name));
        open.sort_by_key(|one| {
            let is_identifier = NameHint::of(one.name) == NameHint::Identifier;
            (
                !names_an_item(one.name),
                !is_identifier,
                Reverse(one.cardinality.values),
            )
        });
        let items = item.map_or(open, |item| vec![item]).into_iter();
        let item = items
            .take(MOST_TRIED)
            .find(|item| user.crosses(item, data))?;
        Some(Self { user, item })
    }

    /// Whether the names say so too. Patients cross their doctors, and still are groups.
    pub fn is_named(&self) -> bool {
        names_a_rater(self.user.name) && !names_a_person(self.item.name)
    }

    /// With `user` declared, the items are meant to come back, so they need no question.
    pub fn undeclared_item(&self, header: &Header, groups: &mut Candidates) -> InputError {
        groups.remove(self.item.index);
        let cause = format!(
            "it crosses {} as items do, and is not named under `item`",
            quoted(self.user.name)
        );
        header.at_column(self.item.index, cause).remedy(format!(
            "add `item: {}`, so that its cells are categories, and no pair is on both sides of a split",
            yaml(self.item.name)
        ))
    }

    /// In place of the question of the `groups`, if that would be of one of the two.
    pub fn question(
        &self,
        header: &Header,
        data: &Dataset,
        groups: &Candidates,
    ) -> Option<Question> {
        const KNOWN: &str = "to predict what these users think of other items";
        let Self { user, item } = self;
        if !(self.is_named() || groups.has(user.index) || groups.has(item.index)) {
            return None;
        }
        let mut names = vec![user.name];
        names.extend(data.item_column().is_none().then_some(item.name));
        let lines = ["user", "item"].into_iter().zip(&names);
        let mut answers =
            Vec::from_iter(lines.map(|(key, name)| SpecLine::new(key, &[name], KNOWN)));
        answers.extend(Candidates::answers("group", &names));
        let cause = format!(
            "it is an identifier that repeats, and crosses {} as users do the items that they rate, \
             so a split may test on known users or on new ones",
            quoted(item.name)
        );
        let clear = names.iter().filter(|_| self.is_named());
        Some(Question {
            is_clear_for: clear.map(|&name| name.to_owned()).collect(),
            ..Question::new(header.at_column(user.index, cause), answers)
        })
    }
}
