//! A spec with its data loaded, its defaults filled in and its lists expanded.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rankbench_models::data::{Dataset, Grouping, Split};
use rankbench_models::metrics;
use rankbench_models::selection::Tuning;
use rankbench_tables::fault::InputError;
use rankbench_tables::schema::{Origin, Schema};

use super::blend::Blends;
use crate::outside;
use crate::saved::{CAVEAT, SavedModels};
use crate::spec::{Method, Reporting};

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
    /// How often a method that uses randomness is fitted on each split.
    pub seeds: usize,
    /// The resolved spec, for the manifest. It holds no absolute path.
    pub resolved: serde_json::Value,
    /// The spec and its data files, which results must never replace.
    pub inputs: Vec<PathBuf>,
    pub saved: SavedModels,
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
    /// By each column under `by`. No fit sees them, so they are no part of `hash`.
    pub subgroups: Arc<[Grouping]>,
    /// Of the content, in hexadecimal.
    pub hash: String,
    pub splits: Vec<Split>,
    /// For each split, the rows that tuning scores on. Empty where inner folds tune.
    pub validation: Vec<Vec<usize>>,
    /// How many splits of a run each of those stands for. It is 1 in a plan that is run.
    pub repeats: usize,
    /// Equal for data sets that read the same table.
    pub table: Origin,
    pub schema: Arc<Schema>,
    /// There is one test set, which came with the data.
    pub fixed_test: bool,
}

impl Plan {
    pub fn tuning(&self) -> Tuning {
        Tuning {
            folds: self.tune_folds,
            metric: metrics::find(&self.tune_metric).expect("a plan names known metrics"),
        }
    }

    /// What the candidates are scored on, in words.
    pub fn tuning_rows(&self) -> String {
        let folds = format!("{} inner folds", self.tune_folds);
        match self
            .datasets
            .iter()
            .filter(|d| !d.validation.is_empty())
            .count()
        {
            0 => folds,
            all if all == self.datasets.len() => "the validation rows".to_owned(),
            _ => format!("the validation rows, or without any on {folds}"),
        }
    }

    /// Calibrating can take further fits, so only a plan that asks for ranges pays for them.
    pub fn measures_ranges(&self) -> bool {
        let mut all = self.metrics.iter().filter_map(|name| metrics::find(name));
        all.any(|metric| metric.coverage().is_some())
    }

    /// What a reader must know of each method that is a saved model.
    pub fn caveats(&self) -> impl Iterator<Item = String> {
        let is_saved = |&at: &usize| self.saved.hashes(at, 0).is_some();
        let saved = (0..self.methods.len()).filter(is_saved);
        saved.map(|at| format!("{} {CAVEAT}", self.methods[at].name))
    }

    /// Readies the outside methods, which runs their code. `spec` is named in an error.
    pub fn find_code(&mut self, spec: &Path) -> Result<(), InputError> {
        let mut finder = outside::CodeFinder::default();
        for method in &self.methods {
            finder
                .find(&method.candidates)
                .map_err(|failure| InputError {
                    remedy: failure.remedy.clone(),
                    ..InputError::new(spec, failure.details())
                        .at(format!("method '{}'", method.name))
                })?;
            self.inputs.extend(outside::files(&method.candidates));
        }
        Ok(())
    }
}

impl PlannedDataset {
    pub fn validation_rows(&self, split: usize) -> &[usize] {
        self.validation.get(split).map_or(&[], Vec::as_slice)
    }

    pub fn most_training_rows(&self) -> usize {
        let sizes = self.splits.iter().map(|split| split.train.len());
        sizes.max().unwrap_or(0)
    }
}
