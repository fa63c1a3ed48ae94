//! An entry of `methods:` with its lists expanded.

use std::collections::BTreeMap;

use rankbench_models::contract::{Complexity, Settings, Size};
use rankbench_models::data::Dataset;
use rankbench_models::prepare::encode::EncodingCost;

use super::keys;

#[derive(Debug, Clone)]
pub struct Method {
    pub name: String,
    /// The keys and values that set it apart from the other methods.
    pub traits: Vec<(String, String)>,
    /// The grid that inner folds choose from; one entry when nothing is tuned.
    pub candidates: Vec<Settings>,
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
        let encoding = self.encoding(data).cost * size.rows;
        match count {
            1 => grid + encoding,
            _ => grid * ((folds - 1) as f64 + 1.0 / count as f64) + encoding * folds as f64,
        }
    }

    fn encoding(&self, data: &Dataset) -> EncodingCost {
        EncodingCost::of(&data.frame, self.candidates[0].encoder_options().mode)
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
        needs.fold(0.0, f64::max) + self.encoding(data).memory * size.rows
    }
}
