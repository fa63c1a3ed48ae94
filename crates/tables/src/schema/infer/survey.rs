//! The one survey of a table's features, for every command and for Python.

use rankbench_models::data::Dataset;

use super::groups::{Candidates, Repeated};
use super::identifiers::{COUNTS_ROWS, Cardinality, IdentifierEvidence};
use super::names::NameHint;
use super::roles::Roles;
use super::similarity::{gives_away, sample};
use super::weights;
use crate::column::RawColumn;
use crate::fault::{InputError, listed, quoted, yaml, yaml_list};
use crate::formats::Header;
use crate::schema::{ColumnKind, DecidedBy, Origin, Role, Schema, Source};

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The columns that are no features after all, each with the reason.
    pub left_out: Vec<(String, &'static str)>,
    /// Only the caller knows whether a split will part its rows.
    pub repeated: Option<Repeated>,
    /// A doubt that matters only then.
    pub recurring: Option<InputError>,
    /// The key, `weight` or `counts`, that a feature belongs under, and that feature.
    pub weights: Option<(&'static str, String)>,
}

pub struct Survey<'a> {
    pub header: &'a Header,
    pub source: &'a Source,
    pub roles: &'a Roles,
    /// For each of the roles' columns. Only the unused ones still have their cells.
    pub unused: &'a [Option<RawColumn>],
}

impl Survey<'_> {
    /// Takes the identifiers out of `data`.
    pub fn run(
        &self,
        data: &mut Dataset,
        schema: &mut Schema,
        warnings: &mut Vec<InputError>,
    ) -> Result<Findings, InputError> {
        // The others come ready for use.
        if !matches!(self.source.origin, Origin::File(_) | Origin::Frame(_)) {
            return Ok(Findings::default());
        }
        // A `test` file may number its rows anew.
        let own_rows = match (&self.source.test, &data.given_splits) {
            (Some(_), Some(splits)) => splits[0].train.len(),
            _ => data.rows(),
        };
        let features = self
            .roles
            .columns
            .iter()
            .filter(|one| one.role == Role::Feature);
        let open = (features.clone().enumerate())
            .filter_map(|(at, one)| one.is_open.then_some((at, one.index)));
        let open = open.filter(|&(_, column)| !self.header.is_sparse_feature(column));
        let identify = |(at, column): (usize, usize)| {
            let cells = data
                .frame
                .cells
                .column(at)
                .into_iter()
                .take(own_rows)
                .copied();
            (
                at,
                column,
                IdentifierEvidence::of(&data.frame.columns[at], cells),
            )
        };
        let evidence_of = Vec::from_iter(open.map(identify));
        let mut candidates = self.unused_groups(data, warnings);
        for (at, column, evidence) in &evidence_of {
            candidates.consider(data, (*at, *column), evidence);
        }
        let mut findings = Findings {
            repeated: candidates.repeated(self.header),
            recurring: candidates.recurring(self.header),
            ..Findings::default()
        };
        let (mut kept, rows) = (vec![true; features.count()], sample(data.rows()));
        for (at, column, evidence) in &evidence_of {
            let name = &self.header.names[*column];
            // With nothing else to learn from, a counter can only be meant as a measurement.
            match evidence
                .names_rows
                .filter(|&why| why != COUNTS_ROWS || kept.len() > 1)
            {
                Some(why) => {
                    kept[*at] = false;
                    findings.left_out.push((name.clone(), why));
                    warnings.extend((evidence.hint == NameHint::Other).then(|| {
                        let doubt = self
                            .header
                            .at_column(*column, format!("it {why}, so it is no feature"));
                        doubt.remedy(format!(
                            "if it is a measurement, add `keep: [{}]`",
                            yaml(name)
                        ))
                    }));
                }
                None => warnings.extend(self.doubt(data, (*at, *column), &rows, &mut findings)),
            }
        }
        if !kept.contains(&true) {
            let names = Vec::from_iter(findings.left_out.iter().map(|(name, _)| name));
            let cause = format!(
                "{} only name the rows, which leaves nothing to learn from",
                listed(&names)
            );
            return Err(self.header.error(cause).remedy(format!(
                "add other columns, or `keep: {}`",
                yaml_list(&names)
            )));
        }
        let features = schema
            .columns
            .iter_mut()
            .filter(|one| one.role == Role::Feature);
        let (mut reasons, mut words) = (findings.left_out.iter(), Vec::new());
        for (column, &is_kept) in features.zip(&kept) {
            // The words among a column's numbers stand after the table's own columns, and go with it.
            words.extend(
                matches!(column.kind, ColumnKind::Amount { words: Some(_), .. }).then_some(is_kept),
            );
            if !is_kept {
                (column.role, column.source) = (Role::Unused, DecidedBy::Inference);
                (column.kind, column.labels) = (ColumnKind::Unread, Vec::new());
                column.reason = reasons
                    .next()
                    .map(|(_, why)| format!("it {why}; `keep` makes it a feature"));
            }
        }
        kept.extend(words);
        retain_features(data, &kept);
        Ok(findings)
    }

    /// To drop an identifier is to accept that its rows are parted, which is still worth a word.
    fn unused_groups(&self, data: &Dataset, warnings: &mut Vec<InputError>) -> Candidates {
        let (header, mut candidates) = (self.header, Candidates::default());
        let unused = self
            .roles
            .columns
            .iter()
            .zip(self.unused)
            .filter(|one| one.0.role == Role::Unused);
        for raw in unused.filter_map(|(_, raw)| raw.as_ref()) {
            let (column, cells, values) = (raw.index, raw.text_count(), raw.spellings.all.len());
            let cardinality = Cardinality { cells, values };
            let name = &header.names[column];
            let is_it = |dropped: &String| header.position(dropped) == Some(column);
            if data.split_groups().is_some() || !cardinality.repeats(NameHint::of(name)) {
                continue;
            } else if self.source.drop.iter().any(is_it) {
                let remedy = format!(
                    "dropping it does not keep them together: add `group: {}`",
                    yaml(name)
                );
                warnings.push(
                    Repeated::new(header, column, cardinality)
                        .fault
                        .remedy(remedy),
                );
            } else {
                candidates.sure.push((column, cardinality));
            }
        }
        candidates
    }

    /// About a column that stays a feature.
    fn doubt(
        &self,
        data: &Dataset,
        (at, column): (usize, usize),
        rows: &[usize],
        findings: &mut Findings,
    ) -> Option<InputError> {
        let (feature, cells) = (&data.frame.columns[at], data.frame.cells.column(at));
        let name = yaml(&feature.name);
        let copied = data
            .targets
            .iter()
            .find(|target| gives_away(cells, target, rows));
        let (cause, line) = if let Some(target) = copied {
            let cause = format!(
                "it gives the target {} away, as a copy of it would",
                quoted(&target.name)
            );
            (
                cause,
                format!("if new rows will not have it yet, add `drop: [{name}]`"),
            )
        } else {
            let is_told = self.source.weight.is_some() || self.source.counts.is_some();
            let is_open = !is_told && findings.weights.is_none();
            let key = is_open.then(|| weights::key_for(data, at)).flatten()?;
            findings.weights = Some((key, feature.name.clone()));
            let cause = "it seems to say how much each row counts, and is read as a feature";
            (cause.to_owned(), format!("add `{key}: {name}`"))
        };
        let remedy = format!("{line}; if it is a true feature, add `keep: [{name}]`");
        Some(self.header.at_column(column, cause).remedy(remedy))
    }
}

fn retain_features(data: &mut Dataset, kept: &[bool]) {
    if !kept.contains(&false) {
        return;
    }
    let shape = (data.rows(), kept.iter().filter(|&&is_kept| is_kept).count());
    let (mut cells, _) = std::mem::take(&mut data.frame.cells).into_raw_vec_and_offset();
    let mut flags = kept.iter().cycle();
    cells.retain(|_| flags.next() == Some(&true));
    data.frame.cells = ndarray::Array2::from_shape_vec(shape, cells).expect("every row is whole");
    let mut flags = kept.iter();
    data.frame.columns.retain(|_| flags.next() == Some(&true));
}
