//! A spec with its data loaded, its defaults filled in and its lists expanded.

use std::sync::Arc;

use crate::data::{Dataset, Split};
use crate::learners::Settings;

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
}

#[derive(Debug, Clone)]
pub struct Method {
    pub name: String,
    /// The keys and values that set it apart from the other methods.
    pub traits: Vec<(String, String)>,
    /// The grid that inner folds choose from; one entry when nothing is tuned.
    pub candidates: Vec<Settings>,
}
