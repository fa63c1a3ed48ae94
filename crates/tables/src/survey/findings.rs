//! The one survey of a table's features, for every command and for Python.

use rankbench_models::data::Dataset;

use super::identifiers::{COUNTS_ROWS, Identity, Tally, Unread};
use super::likeness::{Likeness, gives_away, sample};
use super::names::{Naming, names_a_person, names_a_query};
use super::source::{Origin, Source};
use super::weights;
use crate::fault::{InputError, listed, quoted, yaml, yaml_list};
use crate::formats::Header;

/// Names that stand in more rows than this, on average, are categories.
const MOST_ROWS_A_NAME: usize = 20;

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

/// An identifier with several rows to a value, in a table without `group` or `query`.
#[derive(Clone, Debug)]
pub struct Repeated {
    pub column: String,
    /// "group" or "query"
    pub key: &'static str,
    pub fault: InputError,
}

impl Repeated {
    fn new(header: &Header, column: usize, tally: Tally) -> Self {
        let name = &header.names[column];
        let key = if names_a_query(name) {
            "query"
        } else {
            "group"
        };
        let cause = format!(
            "it is an identifier that repeats, with {} values in {} rows, and a split that parts \
             the rows of each flatters every score",
            tally.values, tally.cells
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

pub struct Survey<'a> {
    pub header: &'a Header,
    pub source: &'a Source,
    pub unread: &'a Unread,
    /// Each feature's column in the table, unless the spec says what it is.
    pub open: &'a [Option<usize>],
}

impl Survey<'_> {
    /// Takes the identifiers out of `data`.
    pub fn run(
        &self,
        data: &mut Dataset,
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
        let open = self
            .open
            .iter()
            .enumerate()
            .filter_map(|(at, column)| Some((at, (*column)?)));
        let open = open.filter(|&(_, column)| !self.header.is_sparse_feature(column));
        let identify = |(at, column): (usize, usize)| {
            let cells = data
                .frame
                .cells
                .column(at)
                .into_iter()
                .take(own_rows)
                .copied();
            (at, column, Identity::of(&data.frame.columns[at], cells))
        };
        let identities = Vec::from_iter(open.map(identify));
        let mut findings = Findings::default();
        if data.unparted().is_none() {
            self.find_groups(data, &identities, &mut findings, warnings);
        }
        let (mut kept, rows) = (vec![true; self.open.len()], sample(data.rows()));
        for (at, column, identity) in &identities {
            let name = &self.header.names[*column];
            // With nothing else to learn from, a counter can only be meant as a measurement.
            match identity
                .names_rows
                .filter(|&why| why != COUNTS_ROWS || kept.len() > 1)
            {
                Some(why) => {
                    kept[*at] = false;
                    findings.left_out.push((name.clone(), why));
                    warnings.extend((identity.naming == Naming::Other).then(|| {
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
        // The words among a column's numbers stand after the table's own columns, and go with it.
        let sources = data.frame.columns[kept.len()..]
            .iter()
            .map(|words| &data.conventions.words[&words.name]);
        kept.extend(sources.map(|source| findings.left_out.iter().all(|(name, _)| name != source)));
        retain_features(data, &kept);
        Ok(findings)
    }

    fn find_groups(
        &self,
        data: &Dataset,
        identities: &[(usize, usize, Identity)],
        findings: &mut Findings,
        warnings: &mut Vec<InputError>,
    ) {
        let header = self.header;
        let (mut sure, mut doubtful) = (Vec::new(), Vec::new());
        for (column, tally) in self.unread.tallies() {
            let name = &header.names[column];
            let is_dropped = self
                .source
                .drop
                .iter()
                .any(|other| header.position(other) == Some(column));
            match (tally.repeats(Naming::of(name)), is_dropped) {
                (false, _) => {}
                (true, true) => {
                    warnings.push(Repeated::new(header, column, tally).fault.remedy(format!(
                        "leaving it out does not keep them together: add `group: {}`",
                        yaml(name)
                    )))
                }
                (true, false) => sure.push((column, tally)),
            }
        }
        for (at, column, identity) in identities {
            let Some(tally) = identity
                .tally
                .filter(|tally| tally.repeats(identity.naming))
            else {
                continue;
            };
            let are_few = tally.cells <= MOST_ROWS_A_NAME * tally.values;
            // Such rows are one case, seen several times, whatever the column is called.
            let are_alike = |alike: Likeness| {
                alike.features.min(alike.target) > 0.5 || (are_few && alike.target > 0.98)
            };
            let may_be_units = are_few || identity.is_numbered;
            if matches!(identity.naming, Naming::Identifier | Naming::Unit)
                || (may_be_units && Likeness::within(data, *at).is_some_and(are_alike))
            {
                sure.push((*column, tally));
            } else if may_be_units && 10 * tally.values <= 9 * tally.cells {
                doubtful.push(&header.names[*column]);
            }
        }
        // Of a visit and its patient, the patient holds the other together too.
        let rank = |&&(column, tally): &&(usize, Tally)| {
            let name = &header.names[column];
            (
                !names_a_query(name),
                !names_a_person(name),
                Naming::of(name) != Naming::Identifier,
                tally.values,
            )
        };
        findings.repeated = (sure.iter().min_by_key(rank))
            .map(|&(column, tally)| Repeated::new(header, column, tally));
        findings.recurring = doubtful.first().filter(|_| sure.is_empty()).map(|first| {
            let cause = format!("the values of {} recur like the names of groups, and the splits part the rows of each", listed(&doubtful));
            header.error(cause).remedy(format!(
                "if new rows will have new values, add `group: {}`; if not, add `keep: {}`",
                yaml(first),
                yaml_list(&doubtful)
            ))
        });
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
            let is_open = self.source.weight.is_none() && findings.weights.is_none();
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
