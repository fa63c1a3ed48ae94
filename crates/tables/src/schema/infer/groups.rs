//! Columns that sort the rows into groups, which the spec does not keep together.

use std::collections::HashMap;

use rankbench_models::data::{Dataset, Grouping};

use super::identifiers::{Cardinality, IdentifierEvidence};
use super::names::{NameHint, names_a_person, names_a_query};
use super::similarity::Similarity;
use crate::fault::{InputError, listed, yaml, yaml_list};
use crate::formats::Header;

/// Names that stand in more rows than this, on average, are categories.
const MOST_ROWS_A_NAME: usize = 20;

/// An identifier with several rows to a value, which a split may part.
#[derive(Clone, Debug)]
pub struct Repeated {
    pub column: String,
    /// "group" or "query"
    pub key: &'static str,
    pub fault: InputError,
}

impl Repeated {
    pub(super) fn new(header: &Header, column: usize, cardinality: Cardinality) -> Self {
        let name = &header.names[column];
        let key = if names_a_query(name) {
            "query"
        } else {
            "group"
        };
        let cause = format!(
            "it is an identifier that repeats, with {} values in {} rows, and a split that parts \
             the rows of each flatters every score",
            cardinality.values, cardinality.cells
        );
        let remedy = format!(
            "add `{key}: {0}` to score on values that training has not seen; if new rows will have \
             these same values, add `categorical: [{0}]`",
            yaml(name)
        );
        Self {
            column: name.clone(),
            key,
            fault: header.at_column(column, cause).remedy(remedy),
        }
    }
}

/// Each with its column in the table.
#[derive(Default)]
pub struct Candidates {
    pub sure: Vec<(usize, Cardinality)>,
    doubtful: Vec<usize>,
}

impl Candidates {
    /// The feature `at` is the table's `column`.
    pub fn consider(
        &mut self,
        data: &Dataset,
        (at, column): (usize, usize),
        evidence: &IdentifierEvidence,
    ) {
        let Some(cardinality) = evidence
            .cardinality
            .filter(|cardinality| cardinality.repeats(evidence.hint))
        else {
            return;
        };
        let is_named = evidence.hint.names_units();
        if let Some(groups) = data.split_groups() {
            let is_person = is_named && names_a_person(&data.frame.columns[at].name);
            self.sure
                .extend((is_person && spans(data, at, groups)).then_some((column, cardinality)));
            return;
        }
        let are_few = cardinality.cells <= MOST_ROWS_A_NAME * cardinality.values;
        // Such rows are one case, seen several times, whatever the column is called.
        let are_alike = |alike: Similarity| {
            alike.features.min(alike.target) > 0.5 || (are_few && alike.target > 0.98)
        };
        let may_be_units = are_few || evidence.is_numbered;
        if is_named || (may_be_units && Similarity::within(data, at).is_some_and(are_alike)) {
            self.sure.push((column, cardinality));
        } else if may_be_units && 10 * cardinality.values <= 9 * cardinality.cells {
            self.doubtful.push(column);
        }
    }

    /// Of a visit and its patient, the patient holds the other together too.
    pub fn repeated(&self, header: &Header) -> Option<Repeated> {
        let rank = |&&(column, cardinality): &&(usize, Cardinality)| {
            let name = &header.names[column];
            let is_named = NameHint::of(name) == NameHint::Identifier;
            (
                !names_a_query(name),
                !names_a_person(name),
                !is_named,
                cardinality.values,
            )
        };
        let &(column, cardinality) = self.sure.iter().min_by_key(rank)?;
        Some(Repeated::new(header, column, cardinality))
    }

    pub fn recurring(&self, header: &Header) -> Option<InputError> {
        let names = Vec::from_iter(self.doubtful.iter().map(|&column| &header.names[column]));
        let remedy = format!(
            "if new rows will have new values, add `group: {}`; if not, add `keep: {}`",
            yaml(names.first().filter(|_| self.sure.is_empty())?),
            yaml_list(&names)
        );
        let cause = format!(
            "the values of {} recur like the names of groups, and the splits part the rows of each",
            listed(&names)
        );
        Some(header.error(cause).remedy(remedy))
    }
}

/// Whether each of the `groups` has one value of the feature `at`, and some share theirs.
fn spans(data: &Dataset, at: usize, groups: &Grouping) -> bool {
    let (mut value_of, mut group_of) = (HashMap::new(), HashMap::new());
    let mut is_shared = false;
    let mut cells = data.frame.cells.column(at).into_iter().zip(&groups.of_row);
    let are_nested = cells.all(|(cell, &group)| {
        is_shared |= !cell.is_nan() && *group_of.entry(cell.to_bits()).or_insert(group) != group;
        *value_of.entry(group).or_insert(cell.to_bits()) == cell.to_bits()
    });
    are_nested && is_shared
}
