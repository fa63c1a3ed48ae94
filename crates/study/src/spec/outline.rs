//! The names that claims can speak of, whether a plan gives them or a table of scores.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct PlanOutline {
    pub datasets: Vec<OutlinedDataset>,
    pub methods: Vec<OutlinedMethod>,
    pub metrics: Vec<OutlinedMetric>,
    /// None, for scores that come without their fits.
    #[serde(skip)]
    pub fit_columns: &'static [&'static str],
}

#[derive(Serialize, Deserialize)]
pub struct OutlinedDataset {
    pub name: String,
    pub family: String,
    pub sweep: Vec<(String, usize)>,
    /// The fullest variant of its file, if that is another data set with the same splits.
    pub full: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct OutlinedMethod {
    pub name: String,
    /// The keys and values that set it apart from the other methods.
    pub traits: Vec<(String, String)>,
    /// The keys that are not tuned, with their values.
    pub settings: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct OutlinedMetric {
    pub name: String,
    /// For each data set, whether it has this figure.
    pub on_dataset: Vec<bool>,
}

impl PlanOutline {
    pub(crate) fn metric_names(&self) -> Vec<&str> {
        self.metrics.iter().map(|m| m.name.as_str()).collect()
    }
}
