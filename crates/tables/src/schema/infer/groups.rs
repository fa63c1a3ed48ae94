//! Columns that sort the rows into groups, which the spec does not keep together.

use std::collections::HashMap;

use rankbench_models::data::{Dataset, Grouping};

use super::association::predicts;
use super::identifiers::{Cardinality, IdentifierEvidence};
use super::names::{NameHint, names_a_person, names_a_query};
use super::question::{Question, SpecLine};
use super::similarity::Similarity;
use crate::fault::{InputError, listed, yaml, yaml_list};
use crate::formats::Header;
use crate::parse::number;
use rankbench_models::data::FEW_LABELS;

/// Names that stand in more rows than this, on average, are categories.
const MOST_ROWS_A_NAME: usize = 20;

pub fn repeated_cause(Cardinality { cells, values }: Cardinality) -> String {
    format!(
        "it is an identifier that repeats, with {values} values in {cells} rows, and a split that \
         parts the rows of each flatters every score"
    )
}

struct Candidate {
    /// Its position in the header.
    index: usize,
    cardinality: Cardinality,
    /// Whether every row has a value, as those of a `group` must.
    is_complete: bool,
    /// Whether the rows of each value are nearly the same.
    are_alike: bool,
}

#[derive(Default)]
pub struct Candidates {
    sure: Vec<Candidate>,
    /// Positions in the header.
    doubtful: Vec<usize>,
}

impl Candidates {
    pub fn add(
        &mut self,
        index: usize,
        cardinality: Cardinality,
        is_complete: bool,
        are_alike: bool,
    ) {
        self.sure.push(Candidate {
            index,
            cardinality,
            is_complete,
            are_alike,
        });
    }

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
        // What describes a user or an item is meant to come back with it.
        let mut owners = [data.user_column(), data.item_column()]
            .into_iter()
            .flatten();
        if owners.any(|owner| describes(data, at, owner)) {
            return;
        }
        let is_named = evidence.hint.names_units();
        let is_complete = !data.frame.cells.column(at).iter().any(|cell| cell.is_nan());
        if let Some(groups) = data.split_groups() {
            let is_person = is_named && names_a_person(&data.frame.columns[at].name);
            if is_person && spans(data, at, groups) {
                self.add(column, cardinality, is_complete, false);
            }
            return;
        }
        let are_few = cardinality.cells <= MOST_ROWS_A_NAME * cardinality.values;
        // Such rows are one case, seen several times, whatever the column is called.
        let are_alike = |alike: Similarity| {
            alike.features.min(alike.target) > 0.5 || (are_few && alike.target > 0.98)
        };
        let may_be_units = are_few || evidence.is_numbered;
        let are_alike = may_be_units && Similarity::within(data, at).is_some_and(are_alike);
        // A few values with many rows each are categories, unless they are codes that matter.
        let labels = data.frame.columns[at].labels().unwrap_or_default();
        let are_codes =
            || evidence.is_numbered || labels.iter().all(|label| number::value(label).is_some());
        let may_be_groups =
            || are_few || cardinality.values > FEW_LABELS || (are_codes() && predicts(data, at));
        if are_alike
            || (is_named && may_be_groups())
            || (evidence.is_panel
                && are_few
                && Similarity::within(data, at).is_some_and(|alike| alike.target > 0.1))
        {
            self.add(column, cardinality, is_complete, are_alike);
        } else if may_be_units && 10 * cardinality.values <= 9 * cardinality.cells {
            self.doubtful.push(column);
        }
    }

    /// Whether the table's `column` would be asked about.
    pub fn has(&self, column: usize) -> bool {
        self.sure.iter().any(|candidate| candidate.index == column)
    }

    pub fn remove(&mut self, column: usize) {
        self.sure.retain(|candidate| candidate.index != column);
        self.doubtful.retain(|&other| other != column);
    }

    /// Of a visit and its patient, the patient holds the other together too.
    pub fn question(&self, header: &Header) -> Option<Question> {
        let rank = |candidate: &&Candidate| {
            let name = &header.names[candidate.index];
            let is_named = NameHint::of(name) == NameHint::Identifier;
            (
                !names_a_query(name),
                !names_a_person(name),
                !is_named,
                candidate.cardinality.values,
            )
        };
        let best = self.sure.iter().min_by_key(rank)?;
        let name = &header.names[best.index];
        let key = if names_a_query(name) {
            "query"
        } else {
            "group"
        };
        let answers = Self::answers(key, &[name]);
        // "household" may hold sizes, and "category_id" categories.
        let is_unit = NameHint::of(name) == NameHint::Identifier
            && (key == "query" || names_a_person(name) || name.eq_ignore_ascii_case("id"));
        Some(Question {
            is_clear_for: Vec::from_iter(
                (best.is_complete && (is_unit || best.are_alike)).then(|| name.clone()),
            ),
            ..Question::new(
                header.at_column(best.index, repeated_cause(best.cardinality)),
                answers,
            )
        })
    }

    /// The first of the `names` goes under `key`, or else all are features.
    pub fn answers(key: &'static str, names: &[&str]) -> Vec<SpecLine> {
        let mut answers = vec![
            SpecLine::new(
                key,
                &names[..1],
                "to score on values that training has not seen",
            ),
            SpecLine::new(
                "categorical",
                names,
                "if new rows will have these same values",
            ),
        ];
        if NameHint::of(names[0]) != NameHint::Identifier {
            answers.push(SpecLine::new("keep", &names[..1], "if it is a measurement"));
        }
        answers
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

/// Whether each category of the feature `owner` has one value of the feature `at`.
fn describes(data: &Dataset, at: usize, owner: usize) -> bool {
    let mut values = vec![None; data.frame.columns[owner].labels().map_or(0, <[_]>::len)];
    let mut rows = data
        .frame
        .cells
        .rows()
        .into_iter()
        .filter(|row| !row[at].is_nan());
    rows.all(|row| *values[row[owner] as usize].get_or_insert(row[at]) == row[at])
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
