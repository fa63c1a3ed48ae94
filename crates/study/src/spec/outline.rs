//! The names that claims can speak of, whether a plan gives them or a table of scores.

use crate::plan::{FIT_COLUMNS, FRONT, Method, Plan};

pub struct Outline {
    pub datasets: Vec<OutlinedDataset>,
    pub methods: Vec<OutlinedMethod>,
    pub metrics: Vec<OutlinedMetric>,
    /// None, for scores that come without their fits.
    pub fit_columns: &'static [&'static str],
}

pub struct OutlinedDataset {
    pub name: String,
    pub family: String,
    pub sweep: Vec<(String, usize)>,
    /// The fullest variant of its file, if that is another data set with the same splits.
    pub full: Option<usize>,
}

pub struct OutlinedMethod {
    pub name: String,
    /// The keys and values that set it apart from the other methods.
    pub traits: Vec<(String, String)>,
    /// The keys that are not tuned, with their values.
    pub settings: Vec<(String, String)>,
}

pub struct OutlinedMetric {
    pub name: String,
    /// For each data set, whether it has this figure.
    pub on_dataset: Vec<bool>,
}

impl Outline {
    pub(crate) fn metric_names(&self) -> Vec<&str> {
        self.metrics.iter().map(|m| m.name.as_str()).collect()
    }
}

impl Plan {
    pub(crate) fn outline(&self) -> Outline {
        let datasets = self.datasets.iter().map(|dataset| OutlinedDataset {
            name: dataset.name.clone(),
            family: dataset.family.clone(),
            sweep: dataset.sweep.clone(),
            full: self.counterpart(dataset),
        });
        let method = |method: &Method| OutlinedMethod {
            name: method.name.clone(),
            traits: method.traits.clone(),
            settings: (method.settings())
                .filter(|(_, values)| values.len() == 1)
                .map(|(key, values)| (key.to_string(), values.concat()))
                .collect(),
        };
        let metrics = self.measured().into_iter().map(|measured| OutlinedMetric {
            on_dataset: measured.targets.iter().map(Option::is_some).collect(),
            name: measured.name,
        });
        let front = self.blends.as_ref().map(|blends| OutlinedMetric {
            name: FRONT.to_owned(),
            on_dataset: blends.positions.iter().map(Option::is_some).collect(),
        });
        Outline {
            datasets: datasets.collect(),
            methods: self.methods.iter().map(method).collect(),
            metrics: metrics.chain(front).collect(),
            fit_columns: &FIT_COLUMNS,
        }
    }
}
