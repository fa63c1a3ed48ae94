//! How far two numbers may differ and still agree.

use std::collections::BTreeSet;
use std::path::Path;

use rankbench_models::metrics;
use rankbench_study::spec::suggest;
use rankbench_tables::fault::InputError;

use crate::folder::csv_file::REPRODUCIBLE;

const DEFAULT_ABSOLUTE: f64 = 1e-9;
const DEFAULT_RELATIVE: f64 = 1e-6;

/// A name is that of a column or of a metric; `None` is for all the others. The last entry wins.
#[derive(Default)]
pub struct Tolerances {
    pub absolute: Vec<(Option<String>, f64)>,
    pub relative: Vec<(Option<String>, f64)>,
    /// These may be files too.
    pub ignored: Vec<String>,
    /// Whether to allow for another processor as well.
    pub across_machines: bool,
}

impl Tolerances {
    pub(super) fn ignores(&self, name: &str) -> bool {
        self.ignored.iter().any(|ignored| ignored == name)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let with_own = self
            .absolute
            .iter()
            .chain(&self.relative)
            .filter_map(|(name, _)| name.as_deref());
        with_own.chain(self.ignored.iter().map(String::as_str))
    }

    /// Whether any of these is ignored or has a tolerance of its own.
    pub(super) fn singles_out(&self, names: &[&str]) -> bool {
        self.names().any(|name| names.contains(&name))
    }

    /// Whether two cells agree. `names` are what they are known by, the most specific first.
    pub(super) fn agree(&self, old: &str, new: &str, names: &[&str]) -> bool {
        if old == new || names.iter().any(|name| self.ignores(name)) {
            return true;
        }
        let find = |entries: &[(Option<String>, f64)]| {
            let mut wanted = names.iter().copied().map(Some).chain([None]);
            wanted
                .find_map(|name| Some(entries.iter().rfind(|entry| entry.0.as_deref() == name)?.1))
        };
        number(old).zip(number(new)).is_some_and(|(old, new)| {
            let relative =
                find(&self.relative).unwrap_or(DEFAULT_RELATIVE) * old.abs().max(new.abs());
            (new - old).abs() <= find(&self.absolute).unwrap_or(DEFAULT_ABSOLUTE) + relative
        })
    }

    /// A misspelt name would otherwise change nothing, in silence. `found` are the files' metrics.
    pub(super) fn check_names(
        &self,
        folder: &Path,
        found: &BTreeSet<String>,
    ) -> Result<(), InputError> {
        let mut known: BTreeSet<&str> = found.iter().map(String::as_str).collect();
        known.extend(metrics::ALL.iter().map(|metric| metric.name));
        known.extend(
            REPRODUCIBLE
                .iter()
                .flat_map(|layout| &layout.columns[layout.keys..]),
        );
        known.extend(
            REPRODUCIBLE
                .iter()
                .map(|layout| layout.file)
                .filter(|file| self.ignores(file)),
        );
        known.remove("verdict");
        match self.names().find(|name| !known.contains(name)) {
            Some(name) => Err(InputError::new(
                folder,
                format!("'{name}' is no column of figures, metric or file of these results"),
            )
            .remedy(suggest(name, &Vec::from_iter(known)))),
            None => Ok(()),
        }
    }
}

pub(super) fn number(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|number: &f64| number.is_finite())
}
