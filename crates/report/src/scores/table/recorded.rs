//! What is known of the scores besides their values, from their names and their result folders.

use rankbench_tables::fault::{InputError, listed};
use serde_json::Value;

use super::source::ScoreSource;
use super::{ScoreTables, names};
use crate::folder::manifest::{Fingerprint, Manifest};

impl ScoreTables {
    /// What the result folders that have a data set recorded of it.
    fn fingerprints(&self, dataset: usize) -> Vec<(&ScoreSource, &Manifest, &Fingerprint)> {
        let covering = self.coverage.iter().filter(|(_, d)| *d == dataset);
        let recorded = covering.filter_map(|&(source, _)| {
            let source = &self.sources[source];
            let manifest = source.origin.as_ref()?;
            let mut all = manifest.datasets.iter();
            Some((
                source,
                manifest,
                all.find(|d| d.name == self.datasets[dataset])?,
            ))
        });
        recorded.collect()
    }

    /// Test rows over training rows, by the folders that were named as a whole.
    pub fn test_ratio(&self, dataset: usize) -> Option<f64> {
        let whole = (self.fingerprints(dataset).into_iter()).filter(|one| one.0.manifest.is_some());
        whole.filter_map(|one| one.2.test_ratio).reduce(f64::max)
    }

    /// Fails if the folders' data differ under one name. If only their splits differ, the scores
    /// are comparable but not paired, and it returns a warning.
    pub fn check_pairing(&self, allows_other_data: bool) -> Result<Option<String>, InputError> {
        let mut unpaired = Vec::new();
        for (d, name) in self.datasets.iter().enumerate() {
            for pair in self.fingerprints(d).windows(2) {
                let [(first, one, data), (second, other, other_data)] = [pair[0], pair[1]];
                if data.hash != other_data.hash && !allows_other_data {
                    let size = |data: &Fingerprint| {
                        format!("{} rows, {} features", data.rows, data.columns)
                    };
                    let cause = format!(
                        "the data named '{name}' ({}) are not those of {} ({}), so their scores do not compare the methods",
                        size(other_data),
                        first.table.display(),
                        size(data)
                    );
                    return Err(InputError::new(&second.table, cause).remedy(
                        "run all methods on the same data; if the change of data is what you compare, add --allow-other-data",
                    ));
                }
                let [splits, other_splits] = [(one, data), (other, other_data)]
                    .map(|(run, data)| (&run.settings["seed"], &data.hash, data.splits));
                unpaired.extend((splits != other_splits).then(|| name.clone()));
            }
        }
        unpaired.dedup();
        Ok((!unpaired.is_empty()).then(|| {
            format!(
                "the folders have other data or splits for {}, so their scores are not paired and the tests find less",
                listed(&unpaired)
            )
        }))
    }

    /// Whether lower is better, for each metric. `given` applies to those of unknown direction,
    /// or to all if there are none.
    pub fn directions(&self, given: Option<bool>) -> Result<Vec<bool>, InputError> {
        let names = self.metrics.iter().map(|(name, _)| name);
        let known = |name: &String| {
            self.recorded_direction(name)
                .or_else(|| names::lower_is_better(name))
        };
        let unknown: Vec<&String> = names.clone().filter(|name| known(name).is_none()).collect();
        let direction = |name| match unknown.is_empty() {
            true => given.or(known(name)),
            false => known(name).or(given),
        };
        names.map(direction).collect::<Option<_>>().ok_or_else(|| {
            let cause = format!("it is not known whether lower or higher is better for {}", listed(&unknown));
            InputError::new(&self.sources[0].table, cause).remedy(match unknown.len() {
                1 => "add --lower-is-better or --higher-is-better",
                _ => "add --lower-is-better or --higher-is-better; if they point different ways, take one at a time with --metric",
            })
        })
    }

    /// The direction in the manifest of an earlier comparison.
    fn recorded_direction(&self, metric: &str) -> Option<bool> {
        let each = |value: &Value| {
            value
                .as_array()
                .cloned()
                .unwrap_or_else(|| vec![value.clone()])
        };
        let mut folders = self
            .sources
            .iter()
            .filter_map(|source| source.origin.as_ref());
        folders.find_map(|Manifest { settings, .. }| {
            let at = each(&settings["metric"])
                .iter()
                .position(|name| name == metric)?;
            each(&settings["lower_is_better"]).get(at)?.as_bool()
        })
    }
}
