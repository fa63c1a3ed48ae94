//! Which metrics are wanted, and under which names.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use rankbench_tables::fault::{InputError, fold, listed, quoted};
use rankbench_tables::formats::Header;
use rankbench_tables::write::unshield;

use super::grid::Values;
use super::shape::Shape;
use super::source::ScoreSource;
use super::{Axis, Gathering, vocabulary};

/// The name of scores that nothing names.
const UNNAMED_METRIC: &str = "score";

pub struct Picks<'a> {
    /// Empty for every metric.
    wanted: Vec<&'a str>,
    /// The spelling that stands for each name in lower case.
    spellings: HashMap<String, String>,
    passed_over: BTreeSet<String>,
}

impl<'a> Picks<'a> {
    pub fn new(wanted: &'a [String]) -> Self {
        // A comma within brackets belongs to a name, as in "error (test, %)".
        let parts = |text: &'a String| text.split(|c| c == ',' && !text.contains(['(', '[']));
        let wanted: Vec<&str> = wanted.iter().flat_map(parts).map(str::trim).collect();
        Self {
            spellings: wanted
                .iter()
                .map(|&name| (fold(name), name.to_owned()))
                .collect(),
            wanted,
            passed_over: BTreeSet::new(),
        }
    }

    fn only(&self) -> Option<&'a str> {
        self.wanted
            .first()
            .copied()
            .filter(|_| self.wanted.len() == 1)
    }

    fn takes_all(&self) -> bool {
        self.wanted.is_empty()
    }

    /// The name under which a metric is gathered, if it is wanted.
    pub fn name(&mut self, metric: &str) -> Option<String> {
        if self.takes_all() {
            return Some(
                self.spellings
                    .entry(fold(metric))
                    .or_insert(metric.to_owned())
                    .clone(),
            );
        }
        let name = self.spellings.get(&fold(metric)).cloned();
        if name.is_none() {
            self.passed_over.insert(metric.to_owned());
        }
        name
    }

    /// Refuses unless all that was wanted was `found`, and puts it in the order of the asking.
    pub fn check_and_order(
        &self,
        found: &mut [(String, Values)],
        table: &Path,
    ) -> Result<(), InputError> {
        found.sort_by_key(|(name, _)| self.wanted.iter().position(|wanted| wanted == name));
        let is_found = |wanted: &&&str| found.iter().any(|(name, _)| fold(name) == fold(wanted));
        let cause = match self.wanted.iter().find(|wanted| !is_found(wanted)) {
            Some(lacking) => format!("there is no score of {}", quoted(lacking)),
            None if found.is_empty() => "there is no score".to_owned(),
            None => return Ok(()),
        };
        Err(InputError::new(table, cause).remedy(
            match Vec::from_iter(&self.passed_over).as_slice() {
                [] => "add a row of scores for each data set".to_owned(),
                others => format!(
                    "give --metric one of {}, or name the column of scores with --value",
                    listed(others)
                ),
            },
        ))
    }
}

/// The columns to read, each with its metric unless the rows name it.
pub fn metrics_of_columns(
    all: &mut Gathering<'_>,
    source: &ScoreSource,
    header: &Header,
    shape: &Shape,
) -> Result<Vec<(usize, Option<String>)>, InputError> {
    let only = all.picks.only();
    let of_file = source
        .metric()
        .filter(|_| only.is_none() || all.sources.len() > 1);
    let unnamed = of_file.as_deref().or(only).unwrap_or(UNNAMED_METRIC);
    let mut columns = shape.values.clone();
    let mut are_metrics = shape.across == Axis::Metrics;
    if are_metrics && (shape.metric.is_some() || only.is_some()) {
        let usual = ["value"].into_iter().chain(only).chain(["mean", "score"]);
        let found = usual
            .filter_map(|name| header.position(name))
            .find(|c| columns.contains(c));
        let is_other_metric = |c: &usize| vocabulary::lower_is_better(&header.names[*c]).is_some();
        let sole = (columns.first().filter(|_| columns.len() == 1))
            .filter(|c| !all.asked.value.is_empty() || !is_other_metric(c));
        if let Some(column) = found.or(sole.copied()) {
            (columns, are_metrics) = (vec![column], false);
        } else if shape.metric.is_some() {
            let error = header.error("there is no column 'value' with the scores");
            return Err(error.remedy(format!(
                "name one of {} with --value",
                listed(&header.names)
            )));
        }
    }
    let with_metric = |column: usize| {
        let heading = unshield(&header.names[column]);
        let is_picked = only.is_some_and(|only| only.eq_ignore_ascii_case(heading));
        let name = match is_picked || (are_metrics && !vocabulary::names_values(heading)) {
            true if shape.across == Axis::Metrics => heading,
            _ => unnamed,
        };
        match shape.metric {
            Some(_) => Some((column, None)),
            None => Some((column, Some(all.picks.name(name)?))),
        }
    };
    Ok(columns.into_iter().filter_map(with_metric).collect())
}
