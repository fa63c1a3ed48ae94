//! The roles that nobody declared: identifiers, groups and weights, and codes among the values.
//!
//! Where a column's name and its cells agree, it is read so. Where only one of them speaks, and
//! the other reading would change the result, it is a question.

use rankbench_models::data::Dataset;

use super::association::predicts;
use super::crossing::{Crossing, IdColumn};
use super::groups::{Candidates, repeated_cause};
use super::identifiers::{Cardinality, IdentifierEvidence};
use super::names::NameHint;
use super::question::{Question, Remarks, SpecLine};
use super::roles::{ColumnSpec, Roles};
use super::similarity::{gives_away, sample};
use super::{placeholders, weights};
use crate::column::RawColumn;
use crate::fault::{InputError, listed, quoted, yaml, yaml_list};
use crate::formats::Header;
use crate::schema::{ColumnKind, ColumnSchema, DecidedBy, Origin, Role, Schema, Source};

pub struct Survey<'a> {
    pub header: &'a Header,
    pub source: &'a Source,
    pub roles: &'a Roles,
    /// For each of the roles' columns. Only the unused ones still have their cells.
    pub unused: &'a [Option<RawColumn>],
}

impl Survey<'_> {
    /// Takes the identifiers out of `data`. Gives a warning that holds only for splits that are drawn.
    pub fn run(
        &self,
        data: &mut Dataset,
        schema: &mut Schema,
        remarks: &mut Remarks,
    ) -> Result<Option<InputError>, InputError> {
        // The others come ready for use.
        if !matches!(self.source.origin, Origin::File(_) | Origin::Frame(_)) {
            return Ok(None);
        }
        let columns = self.roles.columns.iter().zip(&mut schema.columns);
        let mut features =
            Vec::from_iter(columns.filter(|(_, column)| column.role == Role::Feature));
        let mut groups = self.unused_groups(data, remarks);
        let (rows, is_alone, mut quantities) =
            (sample(data.rows()), features.len() == 1, Vec::new());
        let (mut kept, mut ids) = (vec![true; features.len()], Vec::new());
        let mut has_weights =
            self.source.weight.is_some() || self.source.counts.is_some() || data.weights.is_some();
        for (at, (spec, column)) in features.iter_mut().enumerate() {
            if !spec.is_open || self.header.is_sparse_feature(spec.index) {
                continue;
            }
            let evidence = self.evidence(data, at);
            groups.consider(data, (at, spec.index), &evidence);
            if evidence.names_rows.is_none() && data.split_groups().is_none() {
                ids.extend(IdColumn::new(
                    self.header,
                    data,
                    (at, spec.index),
                    &evidence,
                ));
            }
            let is_listed = !self.source.used.is_empty();
            if let Some(why) = evidence.names_rows.filter(|_| !is_listed) {
                // With nothing else to learn from, a counter can only be meant as a measurement.
                kept[at] = (is_alone && !evidence.is_clear)
                    || self.asks_of_identifier(data, (at, spec), &evidence, remarks);
                column.reason = (!kept[at]).then(|| format!("it {why}"));
                continue;
            } else if !has_weights
                && !is_listed
                && let Some(question) = weights::question(self.header, data, (at, spec.index))
            {
                has_weights = true;
                remarks.questions.push(question);
            } else {
                remarks
                    .warnings
                    .extend(self.leak(data, (at, spec.index), &rows));
            }
            let is_quantity = matches!(
                column.kind,
                ColumnKind::Number | ColumnKind::Amount { .. } | ColumnKind::Date(_)
            );
            quantities.extend(is_quantity.then_some((at, spec.index)));
        }
        remarks
            .questions
            .extend(placeholders::question(self.header, data, &quantities));
        self.ask_of_repeats(data, ids, &mut groups, remarks);
        let mut features = Vec::from_iter(features.into_iter().map(|(_, column)| column));
        self.remove(data, &mut features, kept)?;
        Ok(groups.recurring(self.header))
    }

    /// Of identifiers that repeat: whether they are users and items, groups or categories.
    fn ask_of_repeats(
        &self,
        data: &Dataset,
        ids: Vec<IdColumn>,
        groups: &mut Candidates,
        remarks: &mut Remarks,
    ) {
        let header = self.header;
        let declared = [
            (data.user_column(), Role::User),
            (data.item_column(), Role::Item),
        ]
        .map(|(at, role)| {
            Some(IdColumn::declared(
                header,
                data,
                at.zip(self.roles.identifier(role))?,
            ))
        });
        let mut crossing = Crossing::find(data, declared, ids);
        if let Some(crossing) = crossing.take_if(|_| data.users.is_some()) {
            remarks
                .warnings
                .push(crossing.undeclared_item(header, groups));
        }
        // Across time, the same patients are meant to come back. A given split is obeyed.
        let is_in_time = data.times.is_some();
        let question = (crossing.filter(|crossing| !is_in_time || crossing.is_named()))
            .and_then(|crossing| crossing.question(header, data, groups))
            .or_else(|| groups.question(header).filter(|_| !is_in_time));
        match question {
            Some(question) if is_in_time || data.given_splits.is_some() => {
                remarks.warnings.push(question.error)
            }
            question => remarks.questions.extend(question),
        }
    }

    fn evidence(&self, data: &Dataset, at: usize) -> IdentifierEvidence {
        // A `test` file may number its rows anew.
        let own_rows = match (&self.source.test, &data.given_splits) {
            (Some(_), Some(splits)) => splits[0].train.len(),
            _ => data.rows(),
        };
        let cells = data.frame.cells.column(at).into_iter().take(own_rows);
        IdentifierEvidence::of(&data.frame.columns[at], cells.copied())
    }

    /// Whether a column that seems to name the rows may instead be worth learning from.
    fn asks_of_identifier(
        &self,
        data: &Dataset,
        (at, spec): (usize, &ColumnSpec),
        evidence: &IdentifierEvidence,
        remarks: &mut Remarks,
    ) -> bool {
        if evidence.is_clear || !predicts(data, at) {
            return false;
        }
        let name = [&self.header.names[spec.index]];
        let cause = match evidence.hint.names_units() {
            true => {
                "it is named like an identifier, and nearly every row has a value of its own, but it predicts the target"
            }
            false => "it counts the rows as an identifier would, but it predicts the target",
        };
        let answers = vec![
            SpecLine::new(
                "drop",
                &name,
                "if it only names the rows, which may have been sorted",
            ),
            SpecLine::new("keep", &name, "if it is a true feature"),
        ];
        remarks.questions.push(Question::new(
            self.header.at_column(spec.index, cause),
            answers,
        ));
        true
    }

    /// To drop an identifier is to accept that its rows are parted, which is still worth a word.
    fn unused_groups(&self, data: &Dataset, remarks: &mut Remarks) -> Candidates {
        let (header, mut candidates) = (self.header, Candidates::default());
        let unused = self
            .roles
            .columns
            .iter()
            .zip(self.unused)
            .filter(|(spec, _)| spec.role == Role::Unused);
        for (spec, raw) in unused.filter_map(|(spec, raw)| Some((spec, raw.as_ref()?))) {
            let (cells, values) = (raw.text_count(), raw.spellings.all.len());
            let (cardinality, name) = (Cardinality { cells, values }, &header.names[spec.index]);
            if data.split_groups().is_some() || !cardinality.repeats(NameHint::of(name)) {
                continue;
            } else if spec.source == DecidedBy::Spec {
                let remedy = format!(
                    "dropping it does not keep them together: add `group: {}`",
                    yaml(name)
                );
                remarks.warnings.push(
                    header
                        .at_column(spec.index, repeated_cause(cardinality))
                        .remedy(remedy),
                );
            } else {
                candidates.add(spec.index, cardinality, cells == data.rows(), false);
            }
        }
        candidates
    }

    fn leak(
        &self,
        data: &Dataset,
        (at, index): (usize, usize),
        rows: &[usize],
    ) -> Option<InputError> {
        let cells = data.frame.cells.column(at);
        let target = data
            .targets
            .iter()
            .find(|target| gives_away(cells, target, rows))?;
        let cause = format!(
            "it gives the target {} away, as a copy of it would",
            quoted(&target.name)
        );
        Some(self.header.at_column(index, cause).remedy(format!(
            "if new rows will not have it yet, add `drop: [{0}]`; if it is a true feature, add `keep: [{0}]`",
            yaml(&self.header.names[index])
        )))
    }

    /// Takes the features that are not `kept` out of the data and the schema.
    fn remove(
        &self,
        data: &mut Dataset,
        features: &mut [&mut ColumnSchema],
        mut kept: Vec<bool>,
    ) -> Result<(), InputError> {
        if !kept.contains(&false) {
            return Ok(());
        } else if !kept.contains(&true) {
            let names = Vec::from_iter(features.iter().map(|column| &column.name));
            let cause = format!(
                "{} only name the rows, which leaves nothing to learn from",
                listed(&names)
            );
            return Err(self.header.error(cause).remedy(format!(
                "add other columns, or `keep: {}`",
                yaml_list(&names)
            )));
        }
        for (at, column) in features.iter_mut().enumerate() {
            // The words among a column's numbers stand after the table's own columns, and go with it.
            kept.extend(
                matches!(column.kind, ColumnKind::Amount { words: Some(_), .. })
                    .then_some(kept[at]),
            );
            if !kept[at] {
                (column.role, column.source) = (Role::Unused, DecidedBy::Inference);
                (column.kind, column.labels) = (ColumnKind::Unread, Vec::new());
            }
        }
        let shape = (data.rows(), kept.iter().filter(|&&is_kept| is_kept).count());
        let (mut cells, _) = std::mem::take(&mut data.frame.cells).into_raw_vec_and_offset();
        let mut flags = kept.iter().cycle();
        cells.retain(|_| flags.next() == Some(&true));
        data.frame.cells =
            ndarray::Array2::from_shape_vec(shape, cells).expect("every row is whole");
        let mut flags = kept.iter();
        data.frame.columns.retain(|_| flags.next() == Some(&true));
        Ok(())
    }
}
