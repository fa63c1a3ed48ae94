//! A spec with its data loaded, its defaults filled in and its lists expanded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rankbench_models::contract::{Complexity, Settings, Size};
use rankbench_models::data::{Dataset, Split};
use rankbench_models::metrics;
use rankbench_models::selection::Tuning;
use rankbench_tables::fault::InputError;
use rankbench_tables::survey::Origin;

use super::blend::Blends;
use super::reporting::Reporting;
use crate::outside;
use crate::spec::keys;

#[derive(Debug)]
pub struct Plan {
    pub name: String,
    pub description: Option<String>,
    pub seed: u64,
    pub datasets: Vec<PlannedDataset>,
    pub methods: Vec<Method>,
    /// Names from the table in `metrics`.
    pub metrics: Vec<String>,
    pub tune_folds: usize,
    pub tune_metric: String,
    /// The resolved spec, for the manifest. It holds no absolute path.
    pub resolved: serde_json::Value,
    /// The spec and its data files, which results must never replace.
    pub inputs: Vec<PathBuf>,
    pub blends: Option<Blends>,
    pub reporting: Reporting,
}

#[derive(Debug)]
pub struct PlannedDataset {
    /// Such as `abalone[bins=5]`.
    pub name: String,
    /// The name without the sweep. Variants of one family are not independent samples.
    pub family: String,
    /// Such as `("bins", 5)`.
    pub sweep: Vec<(String, usize)>,
    pub data: Arc<Dataset>,
    /// Of the content, in hexadecimal.
    pub hash: String,
    pub splits: Vec<Split>,
    /// Equal for data sets that read the same table.
    pub table: Origin,
    /// There is one test set, which came with the data.
    pub fixed_test: bool,
}

#[derive(Debug, Clone)]
pub struct Method {
    pub name: String,
    /// The keys and values that set it apart from the other methods.
    pub traits: Vec<(String, String)>,
    /// The grid that inner folds choose from; one entry when nothing is tuned.
    pub candidates: Vec<Settings>,
}

impl Plan {
    pub fn tuning(&self) -> Tuning {
        Tuning {
            folds: self.tune_folds,
            metric: metrics::find(&self.tune_metric).expect("a plan names known metrics"),
        }
    }

    /// Readies the outside methods, which runs their code. `spec` is named in an error.
    pub fn find_code(&mut self, spec: &Path) -> Result<(), InputError> {
        let mut finder = outside::Finder::default();
        for method in &self.methods {
            finder
                .find(&method.candidates)
                .map_err(|failure| InputError {
                    remedy: failure.remedy.clone(),
                    ..InputError::new(spec, failure.account())
                        .at(format!("method '{}'", method.name))
                })?;
            self.inputs.extend(outside::files(&method.candidates));
        }
        Ok(())
    }
}

impl PlannedDataset {
    pub fn most_training_rows(&self) -> usize {
        let sizes = self.splits.iter().map(|split| split.train.len());
        sizes.max().unwrap_or(0)
    }
}

impl Method {
    /// Each key that the method uses, with its value as a spec spells it, or several if it is tuned.
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, Vec<String>)> {
        keys::profile(&self.candidates).into_iter()
    }

    /// A rough count of the operations in tuning and refitting on `rows` training rows.
    pub fn cost(&self, data: &Dataset, rows: usize, folds: usize) -> f64 {
        let count = self.candidates.len();
        let size = Size::new(data, rows, count);
        let grid: f64 = self.candidates.iter().map(|one| one.cost(size)).sum();
        match count {
            1 => grid,
            _ => grid * ((folds - 1) as f64 + 1.0 / count as f64),
        }
    }

    /// For each key or entry of `params` that is a number, its value in each candidate that has it.
    pub fn tuned_numbers(&self) -> BTreeMap<String, Vec<Option<f64>>> {
        let mut all = BTreeMap::new();
        for (at, candidate) in self.candidates.iter().enumerate() {
            let mut keys = candidate.to_json();
            if let Some(serde_json::Value::Object(params)) = keys.remove("params") {
                keys.extend(params);
            }
            for (key, value) in keys.into_iter().filter(|(_, value)| value.is_number()) {
                all.entry(key)
                    .or_insert_with(|| vec![None; self.candidates.len()])[at] = value.as_f64();
            }
        }
        all
    }

    pub fn complexity(&self) -> Complexity {
        let all = self.candidates.iter().map(|one| one.complexity());
        all.fold(Complexity::Constant, Complexity::max)
    }

    /// The bytes that fitting to `rows` training rows holds at its peak.
    pub fn memory(&self, data: &Dataset, rows: usize) -> f64 {
        let size = Size::new(data, rows, self.candidates.len());
        let needs = self.candidates.iter().map(|one| one.memory(size));
        needs.fold(0.0, f64::max)
    }
}
