//! Which metrics are wanted, and under which names.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use rankbench_tables::fault::{InputError, fold, listed, quoted};
use rankbench_tables::write::unshield;

use super::grid::ScoreValues;
use super::input::Header;
use super::names;
use super::roles::{ColumnRoles, Dimension, ScoreColumns};

/// The name of scores that nothing names.
const UNNAMED_METRIC: &str = "score";

pub struct MetricFilter<'a> {
    /// Empty for every metric.
    wanted: &'a [String],
    /// The spelling that stands for each name in lower case.
    spellings: HashMap<String, String>,
    skipped: BTreeSet<String>,
}

impl<'a> MetricFilter<'a> {
    pub fn new(wanted: &'a [String]) -> Self {
        Self {
            wanted,
            spellings: wanted
                .iter()
                .map(|name| (fold(name), name.clone()))
                .collect(),
            skipped: BTreeSet::new(),
        }
    }

    /// The name under which a metric is collected, if it is wanted.
    pub fn name(&mut self, metric: &str) -> Option<&str> {
        match self.spellings.entry(fold(metric)) {
            Entry::Vacant(_) if !self.wanted.is_empty() => {
                self.skipped.insert(metric.to_owned());
                None
            }
            entry => Some(entry.or_insert_with(|| metric.to_owned())),
        }
    }

    /// The columns of wanted scores, each with its metric unless the rows name it.
    pub fn columns(
        &mut self,
        header: &Header,
        roles: &ColumnRoles,
        flags: &ScoreColumns,
    ) -> Result<Vec<(usize, Option<String>)>, InputError> {
        let only = self
            .wanted
            .first()
            .filter(|_| self.wanted.len() == 1)
            .map(String::as_str);
        let (mut columns, is_flagged) = (roles.values.clone(), !flags.value.is_empty());
        let mut are_metrics = roles.across == Dimension::Metrics;
        if are_metrics && (roles.metric.is_some() || only.is_some()) {
            let usual = ["value"].into_iter().chain(only).chain(["mean", "score"]);
            let found = usual
                .filter_map(|name| header.position(name))
                .find(|c| columns.contains(c));
            if let Some(column) = found.or((is_flagged && columns.len() == 1).then(|| columns[0])) {
                (columns, are_metrics) = (vec![column], false);
            } else if roles.metric.is_some() {
                let error = header.error("there is no column 'value' with the scores");
                return Err(error.remedy(format!(
                    "name one of {} with --value",
                    listed(&header.names)
                )));
            }
        }
        let mut wanted = Vec::new();
        for column in columns {
            let heading = unshield(&header.names[column]);
            // Such as `sd` and `n` beside `mean`.
            if are_metrics && !is_flagged && names::is_spread(heading) {
                continue;
            }
            let is_named = are_metrics && !names::is_value(heading);
            let name = if is_named {
                heading
            } else {
                only.unwrap_or(UNNAMED_METRIC)
            };
            let metric = match roles.metric {
                Some(_) => None,
                None if let Some(name) = self.name(name) => Some(name.to_owned()),
                None => continue,
            };
            let is_summary = !matches!(roles.across, Dimension::Metrics | Dimension::Methods)
                && names::is_summary(heading);
            if !is_flagged && (is_summary || names::is_spread(heading)) {
                let error = header.at_column(
                    column,
                    "this looks like a spread or a summary of other columns",
                );
                return Err(error.remedy(match roles.across {
                    Dimension::Methods => {
                        "remove it, or add --columns methods and a --value for each method"
                    }
                    _ => "remove it, or name each column of scores with --value",
                }));
            }
            wanted.push((column, metric));
        }
        Ok(wanted)
    }

    /// Fails unless every wanted metric was `found`, and sorts them as `--metric` lists them.
    pub fn check_and_order(
        &self,
        found: &mut [(String, ScoreValues)],
        table: &Path,
    ) -> Result<(), InputError> {
        found.sort_by_key(|(name, _)| self.wanted.iter().position(|wanted| wanted == name));
        let is_found = |wanted: &&String| found.iter().any(|(name, _)| fold(name) == fold(wanted));
        let cause = match self.wanted.iter().find(|wanted| !is_found(wanted)) {
            Some(lacking) => format!("there is no score of {}", quoted(lacking)),
            None if found.is_empty() => "there is no score".to_owned(),
            None => return Ok(()),
        };
        Err(
            InputError::new(table, cause).remedy(match Vec::from_iter(&self.skipped).as_slice() {
                [] => "add a row of scores for each data set".to_owned(),
                others => format!(
                    "give --metric one of {}, or name the column of scores with --value",
                    listed(others)
                ),
            }),
        )
    }
}
