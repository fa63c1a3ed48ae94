//! Which metrics are wanted, and under which names.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use rankbench_tables::fault::{InputError, fold, listed, quoted};

use super::grid::Values;

/// The name of scores that nothing names.
pub const UNNAMED_METRIC: &str = "score";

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

    pub fn only(&self) -> Option<&'a str> {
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
